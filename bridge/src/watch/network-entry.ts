export interface NetworkEntry {
  id: number;
  /** `fetch`, `xhr`, or for a failed load its element. */
  type: string;
  method: string;
  url: string;
  /** 0 while pending, and after a failure. */
  status: number;
  statusText?: string;
  duration?: number;
  size?: number;
  error?: string;
  pending?: true;
  timestamp: number;
  isLoad?: true;
}
