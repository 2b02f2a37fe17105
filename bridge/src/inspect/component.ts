/** What a framework knows of the component that draws an element. */
export interface Drawing {
  component: { name: string; source?: string; props?: unknown; state?: unknown; usage?: string };
  /** The library's component that the app's line has there, where the element is a part of one. */
  via?: { name: string; props?: unknown };
  /** The components that draw it in turn, the nearest first. */
  owners: { name: string; source?: string }[];
  missing?: string;
}

export const MOST_OWNERS = 10;

export const nameOfFile = (file: string): string => /([^/\\]+?)(\.\w+)?$/.exec(file)?.[1] ?? file;
