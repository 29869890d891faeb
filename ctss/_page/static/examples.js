// The scripts that the editor offers to start from, by their keys.

/** @type {Record<string, { title: string, text: string }>} */
export const EXAMPLES = {
  first: {
    title: "A first script",
    text: `; What ELIZA says first.
(HELLO. WHAT IS GROWING)

; A keyword, a pattern and two replies.
; The pattern 0 fits any line.
(ROSES
  ((0)
    (WHAT COLOUR ARE THEY)
    (DO THEY GET ANY SUN)))

; For a line with no keyword.
(NONE
  ((0)
    (TELL ME ABOUT YOUR ROSES)))
`,
  },
  example: {
    title: "A fuller example",
    text: `(WELCOME TO THE POTTING SHED)             ; the greeting comes first

(ME = YOU)                                ; a substitution
(ROSES DLIST(/FLOWER))                    ; a tag
(MY = YOUR 2                              ; a keyword of rank 2
  ((0 YOUR (/FLOWER) 0)                   ; a pattern of four parts
    (HOW MUCH SUN DO YOUR 3 GET)          ; and its replies
    (SO THE 3 4))
  (=WEEDS))                               ; if no pattern matches
(WEEDS
  ((0) (PULL THEM WHILE THEY ARE SMALL)))

(NONE ((0) (WHAT ELSE IS GROWING)))
`,
  },
  blank: { title: "A blank script", text: "" },
};
