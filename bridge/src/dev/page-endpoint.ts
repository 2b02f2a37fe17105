import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { refusal } from './guard.js';
import { answerJson, type Middleware, pathOf } from './handler.js';
import { readHosts } from './project.js';

export interface Audience {
  project: string;
  /** See `Allowed`. */
  origins?: string[];
}

interface Endpoint<Question> {
  path: string;
  /** What a request brings, for the errors, and its most bytes. */
  takes: [what: string, largest: number];
  answer(question: Question, request: IncomingMessage): object | Promise<object>;
}

/** Answers JSON with JSON, to the pages that may have the token and no others. */
export function pageEndpoint<Question>({ project, origins }: Audience, endpoint: Endpoint<Question>): Middleware {
  const [what, largest] = endpoint.takes;
  return (request, response, next) => {
    if (!pathOf(request).endsWith(`/${endpoint.path}`)) return next();
    const answer = (status: number, body: object): void => answerJson(request, response, origins, status, body);
    const reason = refusal(request, { hosts: readHosts(project), origins });
    if (reason) return answer(403, { error: `No ${what} is taken, because ${reason}.` });
    if (!(Number(request.headers['content-length']) <= largest))
      return answer(413, { error: `A ${what} needs a length of at most ${largest} bytes.` });
    json(request)
      .then((question) => endpoint.answer(question as Question, request))
      .then(
        (found) => answer(200, found),
        () => answer(400, { error: `The ${what} could not be read.` }),
      );
  };
}
