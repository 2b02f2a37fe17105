import { realpathSync } from 'node:fs';
import { type FileQuestion, PROJECT_PATH } from '../base/dev-paths.js';
import type { Middleware } from './handler.js';
import { type Audience, pageEndpoint } from './page-endpoint.js';
import { ProjectFiles } from './project-files.js';
import { projectFolderOf } from './project.js';

const LARGEST_QUESTION = 8 << 20;

/** Tells a page where a file of its own is. */
export function projectEndpoint(audience: Audience, served: string): Middleware {
  let files: ProjectFiles | undefined;
  return pageEndpoint<FileQuestion>(audience, {
    path: PROJECT_PATH,
    takes: ['question', LARGEST_QUESTION],
    answer: (question) =>
      (files ??= new ProjectFiles(projectFolderOf(audience.project), realpathSync.native(served))).answer(question),
  });
}
