import { describe, expect, test } from "vitest";
import { type Message, providerNames } from "../../../src/controller/providers/model.ts";
import { inTurn } from "../../support/fakes/index.ts";
import { addFake, answered, connect, read, task, useFake } from "./conversation.ts";

const twoCalls = () => ({ text: "Reading.", calls: [read("a.ts"), read("b.ts")] });

describe.each(providerNames)("%s", (provider) => {
  test("native parts go back unchanged through JSON, a new client and a new server", async () => {
    await useFake(provider, inTurn(twoCalls(), { text: "Thinking aloud." }));
    const before = await connect();
    const first = await before.ask();
    const history = [task, ...answered(first)];
    history.push(...answered(await before.ask(history)));

    const fake = await useFake(provider, () => ({ text: "Done." }));
    await (await connect()).ask(history);

    expect(fake.rejections).toEqual([]);
    expect(JSON.stringify(first.native)).toContain("Weighing");
    expect(JSON.stringify(fake.requests[0].body)).toContain(JSON.stringify(first.native).slice(1, 40));
    expect(JSON.stringify(fake.requests[0].body).match(/Weighing/g)).toHaveLength(2);
  });

  test("changing a call's input does not change the signed parts", async () => {
    const fake = await useFake(provider, twoCalls);
    const { ask } = await connect();
    const reply = await ask();

    Object.assign(reply.calls[0].input as object, { path: "changed.ts" });
    await ask([task, ...answered(reply)]);

    expect(fake.requests[1].messages[1].calls).toEqual(twoCalls().calls);
  });

  test("another model of the same provider is not sent the first one's thinking", async () => {
    const fake = await useFake(provider, twoCalls);
    const reply = await (await connect({ model: "first" })).ask();

    await (await connect({ model: "second" })).ask([task, ...answered(reply)]);

    expect(fake.rejections).toEqual([]);
    expect(JSON.stringify(fake.requests[1].body)).not.toContain("Weighing");
    expect(fake.requests[1].messages[1]).toMatchObject(twoCalls());
  });

  test("a call whose input is no object can still be shown to it", async () => {
    const fake = await useFake(provider, twoCalls);
    const { ask } = await connect();
    const reply = { ...(await ask()), model: "other", calls: [{ id: "a b", name: "read", input: "a.ts" }] };

    await ask([task, ...answered(reply)]);

    expect(fake.requests[1].messages[1].calls).toEqual([{ name: "read", input: { input: "a.ts" } }]);
  });
});

test("a conversation can pass between every pair of providers and come back", async () => {
  const fakes = [
    await useFake("claude", twoCalls),
    await addFake("google", twoCalls),
    await addFake("ollama", twoCalls),
  ];
  const order = [
    "ollama",
    "ollama",
    "claude",
    "google",
    "ollama",
    "google",
    "claude",
    "ollama",
    "claude",
  ] as const;
  const history: Message[] = [task];

  for (const provider of order) history.push(...answered(await (await connect({ provider })).ask(history)));

  expect(fakes.flatMap((fake) => fake.rejections)).toEqual([]);
  const shown = fakes[0].requests.at(-1)?.messages.filter((message) => message.role === "assistant");
  expect(shown).toMatchObject(order.slice(1).map(twoCalls));
});

test.each(["claude", "google"] as const)(
  "%s goes on when its old signatures stop holding, at the cost of one rejection",
  async (provider) => {
    const fake = await useFake(provider, twoCalls);
    const { ask, notices } = await connect();
    const history: Message[] = [
      { role: "user", text: "The task, reworded by an upgrade." },
      ...answered(await ask()),
    ];

    history.push(...answered(await ask(history)));
    await ask(history);

    expect(fake.rejections).toEqual([expect.stringMatching(/signature/)]);
    expect(notices).toEqual([expect.stringContaining("no longer accepts its earlier reasoning")]);
    expect(JSON.stringify(fake.requests.at(-1)?.body).match(/Weighing/g)).toHaveLength(1);
  },
);
