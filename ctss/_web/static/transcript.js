// A visit as JSON. A conversation has the fields of `ctss eliza --json`, and the reason for each reply.

export function asJson(about, marks) {
  const { mode, ...record } = about;
  if (mode === "line") return JSON.stringify({ ...record, paper: marks }, null, 2);
  record.greeting = marks.find(({ kind }) => kind === "greeting")?.text ?? "";
  record.turns = [];
  for (const { kind, text, why } of marks) {
    const turn = record.turns.at(-1);
    if (kind === "said") record.turns.push({ say: text, reply: "" });
    else if (turn && kind === "reply") Object.assign(turn, { reply: text, why });
    else if (turn && kind === "notice") turn.notice ??= text;
  }
  return JSON.stringify(record, null, 2);
}
