/** The colours that the 3D view and the panels must agree on. */

/** Weight 0 to 1 in even steps. Lightness rises throughout, so it reads without colour vision too. */
export const HEAT = ['#4d5688', '#9448b0', '#ee5566', '#ff9a3c', '#fff07a'];

export const AXIS_COLOURS = ['#ff6b6b', '#7ddc6a', '#5ea8ff'] as const;

/** Neighbours in the list are far apart in hue, because neighbouring joints have neighbouring indices. */
// biome-ignore format: a table
export const JOINT_COLOURS = [
  '#ff6a4d', '#3ec6c0', '#ffc94a', '#8f7bff', '#79d151', '#ff7ac2', '#4a9bff',
  '#ff9d3d', '#2fae7d', '#d06bf0', '#d9e04f', '#e8486e', '#86d9ff',
];
