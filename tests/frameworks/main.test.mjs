import { MAIN } from './apps.mjs';
import { journey } from './journey.mjs';

for (const [name, app] of Object.entries(MAIN)) journey(name, app);
