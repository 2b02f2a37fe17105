import { SLOW } from './apps.mjs';
import { journey } from './journey.mjs';

for (const [name, app] of Object.entries(SLOW)) journey(name, app);
