/** Firefox orders a few events its own way, and an app that runs there has been written against that. */
export const isGecko = CSS.supports('-moz-appearance', 'none');
