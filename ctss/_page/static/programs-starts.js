// The programs that the workshop offers to start from, by their keys. `name` is that of a draft of one.

/** @type {Record<string, Draft & { title: string, name: string }>} */
export const STARTS = {
  1965: { title: "Weizenbaum’s ELIZA of 1965", name: "my 1965 ELIZA", version: 1965, files: {} },
  1966: { title: "Our ELIZA of 1966", name: "my 1966 ELIZA", version: 1966, files: {} },
  hello: {
    title: "Hello, world",
    name: "my hello",
    version: null,
    files: {
      "hello.mad": `          R A REMARK HAS AN R IN COLUMN 11.
           PRINT COMMENT $HELLO, WORLD$
           END OF PROGRAM
`,
    },
  },
  squares: {
    title: "A loop, and a routine in FAP",
    name: "my squares",
    version: null,
    files: {
      "table.mad": `          R PRINTS THE NUMBERS FROM 1 TO 5, AND THEIR SQUARES.
           NORMAL MODE IS INTEGER
           THROUGH SHOW, FOR N = 1, 1, N .G. 5
           ANSWER = SQUARE.(N)
SHOW       PRINT FORMAT TWO, N, ANSWER
           VECTOR VALUES TWO = $2I6*$
           END OF PROGRAM
`,
      "square.fap": `*      SQUARE.(N) IS N TIMES N.
       ENTRY   SQUARE
SQUARE LDQ*    1,4           FETCH THE ARGUMENT
       MPY*    1,4
       XCA                   THE PRODUCT GOES TO THE ACCUMULATOR
       TRA     2,4           RETURN, PAST THE ARGUMENT
       END
`,
    },
  },
  echo: {
    title: "A parrot, with SLIP’s lists",
    name: "my parrot",
    version: null,
    files: {
      "parrot.mad": `          R TYPE A LINE, AND THEN AN EMPTY ONE. IT SAYS THE LINE BACK.
           NORMAL MODE IS INTEGER
           PROGRAM COMMON AVSL, W
           DIMENSION W(100)
           INITAS.(0)
           LIST.(W(1))
           LIST.(WORDS)
AGAIN      TREAD.(MTLIST.(WORDS), 0)
           WHENEVER LISTMT.(WORDS) .E. 0, TRANSFER TO DONE
           NEWTOP.($WHY$, WORDS)
           TXTPRT.(WORDS, 0)
           TRANSFER TO AGAIN
DONE       END OF PROGRAM
`,
    },
  },
  nothing: { title: "Nothing", name: "my program", version: null, files: { "main.mad": "" } },
};
