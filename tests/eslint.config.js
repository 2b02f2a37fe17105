import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';

export default defineConfig({ ignores: ['**/target', '**/dist', '**/.venv'] }, js.configs.recommended, {
  files: ['**/*.{js,cjs,mjs,jsx}'],
  languageOptions: {
    // A test file holds both Node code and functions that it hands to a page.
    globals: { ...globals.node, ...globals.browser, wu: 'readonly' },
    parserOptions: { ecmaFeatures: { jsx: true } },
  },
});
