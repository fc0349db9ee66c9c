import config from '../../playwright.config.ts';

/** For what drives the page but is no test. */
export default { ...config, testDir: '.', testMatch: ['pictures.ts', 'benchmark.ts'] };
