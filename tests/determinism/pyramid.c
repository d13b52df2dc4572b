/* Too long to run under the sanitizers, so it runs on the release library. */
#include "../c/rig.h"

static void aPyramidOfFortyRowsStandsForThirtySeconds(void) {
  enum { rows = 40, count = rows * (rows + 1) / 2 };
  static dVector3 homes[count];
  FOR_BOTH_PATHS(path) {
    begin(path);
    addFloor();
    for (int row = 0, box = 0; row < rows; row++) {
      for (int i = 0; i < rows - row; i++) {
        dBodyCopyPosition(addCube(1, i + (row - rows) / 2.0, row + 0.5, 0), homes[box++]);
      }
    }
    for (int second = 0; second < 30; second++) {
      run(60);
      for (int box = 0; box < count; box++) {
        CHECK_VECTOR(dBodyGetPosition(nbWorldGetBody(rig.world, box)), homes[box][0], homes[box][1], 0, 0.5);
      }
    }
  }
}

RUN_TESTS(TEST(aPyramidOfFortyRowsStandsForThirtySeconds))
