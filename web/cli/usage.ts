export const USAGE = `Usage:
  nestbox [serve] [--port N]    Serves the playground on localhost.
  nestbox run FILE --steps N    Runs a scene and prints the result.
  nestbox check FILE...         Reports what is wrong with scenes.

Options of run:
  --steps N    How many timesteps to take.
  --json       Prints each body's final position and quaternion. The default.
  --csv        Prints a row for each body at each step.
  --every N    With --csv, prints only every Nth step, and the last.
  --quiet      Shows no progress.

Options of run and check:
  --scripts    Runs the scene's script. It gets no sandbox, and can do all that you can.

A FILE of - is standard input. Bad input ends with exit code 2.
nestbox --help prints this text, and nestbox --version the version.
`;
