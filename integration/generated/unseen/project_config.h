/* The compiler finds this header, and the tool does not. */
#ifndef CUJIT_INTEGRATION_PROJECT_CONFIG_H
#define CUJIT_INTEGRATION_PROJECT_CONFIG_H

#define PROJECT_OK 0
#define PROJECT_CHECK(Call)                                                    \
  do {                                                                         \
    if ((Call) != NVRTC_SUCCESS)                                               \
      abort();                                                                 \
  } while (0)
#define PROJECT_TRACE(Buffer) printf("length=%d\n", (int)sizeof(Buffer))

#endif
