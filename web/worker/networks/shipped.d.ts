/** Made by rolldown.config.ts from the files in models/shipped. */
declare module 'marrow:models' {
  export const MODEL_URLS: Readonly<Record<string, URL>>;
}
