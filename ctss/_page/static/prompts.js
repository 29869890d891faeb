// What the visitor types in Joseph Weizenbaum's paper: Communications of the ACM 9(1), January 1966.
// The replies are not here. They come from the program.

/** The tape that gives the paper's replies, or else ours. @param {number[]} tapes */
export const tapeForPrompts = (tapes) => (tapes.includes(200) ? 200 : 300);

export const PROMPTS = [
  "Men are all alike.",
  "They're always bugging us about something or other.",
  "Well, my boyfriend made me come here.",
  "He says I'm depressed much of the time.",
  "It's true. I am unhappy.",
  "I need some help, that much seems certain.",
  "Perhaps I could learn to get along with my mother.",
  "My mother takes care of me.",
  "My father.",
  "You are like my father in some ways.",
  "You are not very aggressive but I think you don't want me to notice that.",
  "You don't argue with me.",
  "You are afraid of me.",
  "My father is afraid of everybody.",
  "Bullies.",
].map((say) => ({ say }));
