import { getEventListeners, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { providerNames } from "../../../src/controller/providers/model.ts";
import { waitBefore } from "../../../src/controller/providers/retry.ts";
import { InfrastructureError, UsageError } from "../../../src/host/errors.ts";
import { fakeKey, inTurn } from "../../support/fakes/index.ts";
import { connect, task, useFake } from "./conversation.ts";

const overloaded = { fault: "status", status: 503, retryAfter: 0 } as const;

describe.each(providerNames)("%s", (provider) => {
  test("a rate limit is retried when the server says", async () => {
    await useFake(provider, inTurn(overloaded, { ...overloaded, status: 429 }, { text: "Done." }));
    const { ask, notices } = await connect();

    expect((await ask()).text).toBe("Done.");
    expect(notices).toEqual([
      expect.stringMatching(/503 .* Retry 1 of 6 in 0 s/),
      expect.stringMatching(/429 .* Retry 2 of 6 in 0 s/),
    ]);
  });

  test.each(["stream_error", "disconnect", "early_end", "stall"] as const)(
    "%s in mid-stream is retried, and its text is not kept",
    async (fault) => {
      const fake = await useFake(provider, inTurn({ fault }, { text: "Done." }));

      expect((await (await connect({ stall_seconds: 2 })).ask()).text).toBe("Done.");
      expect(fake.requests).toHaveLength(2);
    },
  );

  test("a server that never starts to answer times out", async () => {
    await useFake(provider, () => new Promise(() => {}), { pingMs: 600_000 });
    const { ask } = await connect({ stall_seconds: 2, retries: 0 });

    await expect(ask()).rejects.toThrow(/No answer from .*(timeout|timed out)/i);
  });

  test("a slow reply that is kept alive does not time out", async () => {
    await useFake(provider, () => sleep(3500, { text: "Done." }), { pingMs: 50 });

    expect((await (await connect({ stall_seconds: 2, retries: 0 })).ask()).text).toBe("Done.");
  });

  test("exhausted retries are a fault of the infrastructure, and the SDK adds none of its own", async () => {
    const fake = await useFake(provider, () => overloaded);

    await expect((await connect({ retries: 2 })).ask()).rejects.toThrow(InfrastructureError);
    expect(fake.requests).toHaveLength(3);
  });

  test.each([
    [400, InfrastructureError],
    [401, UsageError],
    [403, UsageError],
    [404, UsageError],
  ])("a %i is not retried", async (status, named) => {
    const fake = await useFake(provider, () => ({ ...overloaded, status }));

    await expect((await connect()).ask()).rejects.toThrow(named);
    expect(fake.requests).toHaveLength(1);
  });

  test("a quota that is spent for an hour is not waited for", async () => {
    const fake = await useFake(provider, () => ({ fault: "status", status: 429, retryAfter: 3600 }));

    await expect((await connect()).ask()).rejects.toThrow(/not available \(429/);
    expect(fake.requests).toHaveLength(1);
  });

  test("a finished request leaves no listener on the run's signal", async () => {
    await useFake(provider);
    const { signal } = new AbortController();

    await (await connect()).ask([task], { signal });

    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test("an abort closes its own stream and no other", async () => {
    const interrupt = new AbortController();
    const reason = new Error("interrupted");
    const fake = await useFake(provider, async ({ system }) => {
      if (system === "doomed") return { fault: "stall" };

      interrupt.abort(reason);
      await once(fake.requests[0].signal, "abort");
      return { text: "Done." };
    });
    const { ask, notices } = await connect({ fallbacks: ["spare"] });

    let other: Promise<unknown> | undefined;
    const onText = () => {
      other ??= ask();
    };
    await expect(ask([task], { system: "doomed", signal: interrupt.signal, onText })).rejects.toBe(reason);

    expect(await other).toMatchObject({ text: "Done." });
    expect(notices).toEqual([]);
  });
});

test("an abort ends the wait before a retry", async () => {
  const interrupt = new AbortController();
  await useFake("claude", () => ({ ...overloaded, retryAfter: 290 }));
  const { ask, notices } = await connect();

  const asked = ask([task], { signal: interrupt.signal });
  await expect.poll(() => notices, { timeout: 60_000 }).toHaveLength(1);
  interrupt.abort(new Error("interrupted"));

  await expect(asked).rejects.toThrow("interrupted");
});

test.each(["claude", "google"] as const)(
  "a key that %s echoes is in no notice and no error",
  async (provider) => {
    await useFake(provider, () => ({ ...overloaded, message: `bad luck for ${fakeKey}` }));
    const { ask, notices } = await connect({ retries: 1 });

    const error = await ask().catch((thrown) => thrown);

    expect(error.message).toContain("bad luck for [key]");
    expect(notices[0]).toContain("bad luck for [key]");
    expect(error.cause).toBeUndefined();
  },
);

test("an empty balance is the account's problem, though Claude calls it a bad request", async () => {
  await useFake("claude", () => ({
    fault: "status",
    status: 400,
    message: "Your credit balance is too low",
  }));

  await expect((await connect()).ask()).rejects.toThrow(UsageError);
});

test("the back-off doubles up to a minute", () => {
  const waits = [1, 2, 3, 7, 20].map((retry) => waitBefore(retry, { kind: "transient", detail: "" }) ?? 0);

  for (const [index, least] of [1000, 2000, 4000, 60_000, 60_000].entries()) {
    expect(waits[index]).toBeGreaterThanOrEqual(least);
    expect(waits[index]).toBeLessThanOrEqual(least * 1.25);
  }
});
