/** A line of a stack, in Chromium's form or in Firefox's and WebKit's. */
export const FRAME_LINE = /^(?:\s+at .*|[^\s@]*(?: code)?@.*):\d+:\d+\)?$/m;

/** How an error's cause, or one of an `AggregateError`'s parts, begins. */
export const INNER_ERROR = /\n(?=(?:Caused by|Part \d+ of \d+): )/;
