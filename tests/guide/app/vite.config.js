import { json } from 'node:stream/consumers';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

/** Answers /api/NAME with the function of that name in server/api.js. */
const api = {
  name: 'api',
  configureServer(server) {
    server.middlewares.use('/api', async (request, response) => {
      try {
        const handler = (await server.ssrLoadModule('/server/api.js'))[request.url.slice(1)];
        const answer = handler(request.method === 'POST' && (await json(request)));
        response.setHeader('content-type', 'application/json').end(JSON.stringify(answer));
      } catch (error) {
        console.error(error);
        response.writeHead(500).end();
      }
    });
  },
};

export default defineConfig({ plugins: [react(), api] });
