import { expect, it } from "vitest";
import { runAgent } from "../../../src/controller/agent/loop.ts";

const calling = (name: string, input = {}) => ({ calls: [{ id: "1", name, input }] });

/** Runs the loop on a model that is a function of the turn. The tool `wrong` is one that the role lacks. */
async function converse(model, { complaint = undefined, maxTurns = 20 } = {}) {
  const requests = [];
  const end = await runAgent({
    task: "TASK",
    maxTurns,
    contextTokens: 1_000,
    ask: async (turn, messages) => {
      requests.push(structuredClone(messages));
      const usage = { inputTokens: 10, cachedTokens: 0, outputTokens: 1 };
      return {
        provider: "claude",
        model: "m",
        text: "",
        calls: [],
        stop: "done",
        usage,
        window: 9_000,
        ...model(turn),
      };
    },
    call: async (_turn, _index, { name }) => ({ output: `ran ${name}`, isMisuse: name === "wrong" }),
    review: async () => complaint,
  });
  return { end, requests };
}

it.each([
  ["ends its turn with nothing written", () => ({}), "Write something.", 4],
  ["calls a tool that it lacks", (turn) => calling("wrong", { turn }), "ran wrong", 4],
  ["repeats one call", () => calling("read"), "same call", 6],
  ["is cut off each time", () => ({ stop: "output_limit" }), "smaller pieces", 4],
])("nudges a model that %s, then gives up", async (_name, model, nudge, turns) => {
  const { end, requests } = await converse(model, { complaint: "Write something." });

  expect(end).toBe("stuck");
  expect(requests).toHaveLength(turns);
  expect(JSON.stringify(requests.at(-1).at(-1))).toContain(nudge);
});

it("forgives slips between useful calls, and stops at the turn limit", async () => {
  const { end, requests } = await converse((turn) => calling(turn % 2 ? "wrong" : "read", { turn }));
  expect([end, requests.length]).toEqual(["out_of_turns", 20]);
});

it("only appends to the history, until it starts again from the task and a summary", async () => {
  const large = { inputTokens: 900, cachedTokens: 0, outputTokens: 1 };
  const replies = [calling("a"), { ...calling("b"), usage: large }, { text: "MY NOTES" }];
  const { end, requests } = await converse((turn) => replies[turn - 1]);

  expect(end).toBe("done");
  expect(requests[2].slice(0, 3)).toEqual(requests[1]);
  expect(requests[2].at(-1).text).toContain("Write those notes");
  expect(requests[3]).toEqual([{ role: "user", text: expect.stringMatching(/^TASK.*MY NOTES/s) }]);
});

it("starts again when the provider finds the history too long", async () => {
  const { requests } = await converse((turn) => [calling("edit"), { stop: "context_full" }][turn - 1]);
  expect(requests[2]).toEqual([{ role: "user", text: expect.stringMatching(/^TASK.*- edit/s) }]);
});
