import { expect, it } from "vitest";
import { dockerLines } from "../../support/docker.ts";
import { folderWith, writeFiles } from "../../support/folders.ts";
import { containersOf, controllerIn, ownHome } from "../../support/homes.ts";

it("starts the next clean sandbox ahead of need, brings it up to date, and replaces it if it has died", async () => {
  const { hub } = ownHome();
  const cwd = folderWith({ "a.txt": "first", "gone.txt": "" });
  const controller = await controllerIn(cwd);
  const sandboxes = await controller.sandboxes(true);
  const look = async () => {
    const { output } = await sandboxes.use(await controller.capture(), (sandbox) =>
      sandbox.shell("cat a.txt; ls; touch used"),
    );
    await sandboxes.settled();
    return output;
  };

  await look();
  const waiting = containersOf(hub());
  expect(waiting).toHaveLength(1);

  writeFiles(cwd, { "a.txt": "second\n", ".gitignore": "gone.txt\n" });
  expect(await look()).toBe("second\na.txt\n");
  expect(containersOf(hub())).not.toContain(waiting[0]);

  dockerLines("rm", "--force", ...containersOf(hub()));
  expect(await look()).toBe("second\na.txt\n");

  await sandboxes.close();
  expect(containersOf(hub())).toEqual([]);
});
