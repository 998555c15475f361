#include <cuda.h>
#include <nvrtc.h>

int both(int wanted) {
  int major, minor;
  nvrtcVersion(&major, &minor);
  return major >= 11 && minor >= 1 && wanted; // FINDING: older than 11.1
  // CHECK-FIXES: return (major > 11 || (major == 11 && minor >= 1)) && wanted;
}

int nested(void) {
  int major, minor;
  nvrtcVersion(&major, &minor);
  if (major < 11)
    return 0;
  return minor > 1; // FINDING: older than 11.2
}

int digit(void) {
  int version;
  cuDriverGetVersion(&version);
  return version % 100 / 10 >= 3; // FINDING: the minor version alone
}

int bounded(void) {
  int major, minor;
  nvrtcVersion(&major, &minor);
  return major <= 11 && minor < 8;
}

int never_negative(void) {
  int major, minor;
  nvrtcVersion(&major, &minor);
  return major >= 12 && minor >= 0;
}

int later_ones_by_variable(int wanted) {
  int major, minor;
  nvrtcVersion(&major, &minor);
  if (major > wanted)
    return 1;
  return minor >= 4;
}

int chosen_by_major(void) {
  int major, minor;
  nvrtcVersion(&major, &minor);
  const int supported[] = {0, minor >= 4, 1};
  return supported[major - 11];
}
