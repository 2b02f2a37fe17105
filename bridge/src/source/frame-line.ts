/** A line of a stack, in Chromium's form or in Firefox's. */
export const FRAME_LINE = /^(?:\s+at .*|[^\s@]*@.*):\d+:\d+\)?$/m;
