import { realpathSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { refusal } from './guard.js';
import { answerJson, type Middleware, pathOf } from './handler.js';
import { type FileQuestion, PROJECT_PATH } from './paths.js';
import { ProjectFiles } from './project-files.js';
import { projectFolderOf, readHosts } from './project.js';

const LARGEST_QUESTION = 8 << 20;

/** Tells the pages that may have the token, and no others, where a file of theirs is. */
export function projectEndpoint(project: string, served: string, origins: string[] | undefined): Middleware {
  let files: ProjectFiles | undefined;
  return (request, response, next) => {
    if (!pathOf(request).endsWith(`/${PROJECT_PATH}`)) return next();
    const answer = (status: number, body: object): void => answerJson(request, response, origins, status, body);
    const reason = refusal(request, { hosts: readHosts(project), origins });
    if (reason) return answer(403, { error: `No answer, because ${reason}.` });
    if (!(Number(request.headers['content-length']) <= LARGEST_QUESTION))
      return answer(413, { error: `A question needs a length of at most ${LARGEST_QUESTION} bytes.` });
    json(request)
      .then((question) =>
        (files ??= new ProjectFiles(projectFolderOf(project), realpathSync.native(served))).answer(
          question as FileQuestion,
        ),
      )
      .then(
        (found) => answer(200, found),
        () => answer(400, { error: 'The question could not be read.' }),
      );
  };
}
