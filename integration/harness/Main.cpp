#include "Harness.h"

int main(int Count, char **Values) { return runJob(Count, Values); }
