// The build puts axe-core's own file here, unchanged. It sets `window.axe`.
export {};
