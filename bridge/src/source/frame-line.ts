/** A line of a stack, in Chromium's form or in Firefox's and WebKit's. */
export const FRAME_LINE = /^(?:\s+at .*|[^\s@]*(?: code)?@.*):\d+:\d+\)?$/m;
