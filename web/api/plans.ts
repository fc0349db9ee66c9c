/** The limbs that a creature can be told to have, with their labels. */
export const PLANS = {
  biped: 'Two legs',
  'winged-biped': 'Two legs and wings',
  quadruped: 'Four legs',
  'winged-quadruped': 'Four legs and wings',
  centaur: 'Four legs and arms',
  hexapod: 'Six legs',
  octopod: 'Eight legs',
  legless: 'No legs',
};

export type Plan = keyof typeof PLANS;
