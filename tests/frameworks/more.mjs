import { MORE } from './apps.mjs';
import { journey } from './journey.mjs';

for (const [name, app] of Object.entries(MORE)) journey(name, app);
