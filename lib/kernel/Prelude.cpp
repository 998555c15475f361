#include "lib/kernel/Prelude.h"
#include <algorithm>

namespace cujit::kernel {

static constexpr const char *Types = R"(
template <class T, int N, int A> struct alignas(A) __vector { T __lanes[N]; };
template <class T> struct __floating { T __bits; };
namespace std {
using int8_t = signed char; using uint8_t = unsigned char;
using int16_t = short; using uint16_t = unsigned short;
using int32_t = int; using uint32_t = unsigned;
using int64_t = long; using uint64_t = unsigned long;
using intptr_t = long; using uintptr_t = unsigned long;
using intmax_t = long; using uintmax_t = unsigned long;
using ptrdiff_t = long; using size_t = unsigned long;
}
using std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
  std::uint32_t, std::int64_t, std::uint64_t, std::intptr_t, std::uintptr_t,
  std::intmax_t, std::uintmax_t, std::ptrdiff_t, std::size_t;
using ssize_t = long; using clock_t = long; using uchar = unsigned char;
using ushort = unsigned short; using uint = unsigned; using ulong = size_t;
using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;
using CUtexObject = unsigned long long; using CUdeviceptr = unsigned long long;
using cudaGraphConditionalHandle = unsigned long long;
using dim3 = __vector<unsigned, 3, 4>;
using __half = __floating<short>; using half = __half;
using __half2 = __vector<half, 2, 4>; using half2 = __half2;
using __nv_bfloat16 = __floating<unsigned short>;
using __nv_bfloat162 = __vector<__nv_bfloat16, 2, 4>;
using nv_bfloat16 = __nv_bfloat16; using nv_bfloat162 = __nv_bfloat162;
using __hip_bfloat16 = __nv_bfloat16; using hip_bfloat16 = __nv_bfloat16;
using __nv_fp8_e4m3 = __floating<char>;
using __nv_fp8_e5m2 = __floating<signed char>;
using __nv_fp8_e8m0 = __floating<unsigned char>;
using __nv_fp8_storage_t = unsigned char;
typedef __vector<float, 2, 8> cuComplex, cuFloatComplex, cufftComplex,
  hipComplex, hipFloatComplex;
typedef __vector<double, 2, 16> cuDoubleComplex, cufftDoubleComplex,
  hipDoubleComplex;
using cufftReal = float; using cufftDoubleReal = double;
namespace thrust {
template <class T> using complex = __vector<T, 2, 2 * sizeof(T)>;
}
using thrust::complex;
namespace pycuda {
template <class T> using complex = __vector<T, 2, sizeof(T)>;
}
namespace cuda::std { using namespace ::std; using thrust::complex; }
struct curandState; struct curandStateXORWOW; struct curandStatePhilox4_32_10;
struct curandStateMRG32k3a; struct CUtensorMap; struct hiprandState;
using curandState_t = curandState; using curandStateXORWOW_t = curandState;
using curandStatePhilox4_32_10_t = curandStatePhilox4_32_10;
using curandStateMRG32k3a_t = curandStateMRG32k3a;
)";

static std::string makePrelude() {
  struct Element {
    const char *Name;
    const char *Type;
    unsigned Size;
  };
  static constexpr Element Elements[] = {{"char", "signed char", 1},
                                         {"uchar", "unsigned char", 1},
                                         {"short", "short", 2},
                                         {"ushort", "unsigned short", 2},
                                         {"int", "int", 4},
                                         {"uint", "unsigned", 4},
                                         {"long", "long", 8},
                                         {"ulong", "unsigned long", 8},
                                         {"longlong", "long long", 8},
                                         {"ulonglong", "unsigned long long", 8},
                                         {"float", "float", 4},
                                         {"double", "double", 8}};
  std::string Result = Types;
  for (const auto &[Name, Type, Size] : Elements)
    for (unsigned Lanes = 1; Lanes <= 4; ++Lanes) {
      const unsigned Alignment =
          Lanes == 3 ? Size : std::min(Lanes * Size, 16U);
      Result += std::string("using ") + Name + std::to_string(Lanes) +
                " = __vector<" + Type + ", " + std::to_string(Lanes) + ", " +
                std::to_string(Alignment) + ">;";
    }
  std::replace(Result.begin(), Result.end(), '\n', ' ');
  return Result;
}

const std::string &prelude() {
  static const std::string Made = makePrelude();
  return Made;
}

} // namespace cujit::kernel
