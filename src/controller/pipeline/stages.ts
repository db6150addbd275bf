import type { Stage } from "./stage.ts";
import { implement, repair } from "./stages/implement.ts";
import { plan } from "./stages/plan.ts";
import { red } from "./stages/red.ts";
import { setup } from "./stages/setup.ts";
import { skeleton } from "./stages/skeleton.ts";
import { tests } from "./stages/tests.ts";
import { validate } from "./stages/validate.ts";
import type { StageName } from "./state.ts";

/** plan → setup → skeleton → tests ⇄ red → implement → validate ⇄ repair */
export const stages: Record<StageName, Stage> = {
  plan,
  setup,
  skeleton,
  tests,
  red,
  implement,
  validate,
  repair,
};
