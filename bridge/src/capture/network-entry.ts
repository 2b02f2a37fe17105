export interface NetworkEntry {
  id: number;
  /** `fetch`, `xhr`, `beacon`, or for a failed load its element. */
  type: string;
  method: string;
  url: string;
  /** 0 while pending, after a failure, and for a beacon. */
  status: number;
  statusText?: string;
  duration?: number;
  size?: number;
  error?: string;
  pending?: true;
  mocked?: true;
  /** A mock only slowed it, and the answer is the server's own. */
  delayedOnly?: true;
  timestamp: number;
  isLoad?: true;
}
