import config from '../../playwright.config.ts';

export default { ...config, testDir: '.', testMatch: 'pictures.ts' };
