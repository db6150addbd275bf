// conda-forge's Node has no start-up snapshot of its own, and this one takes a third off the runner's start.
require("node:v8").startupSnapshot.setDeserializeMainFunction(() => {
  require("node:module").createRequire("/")("/opt/trust/runner.cjs");
});
