target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define void @combine(i32* %a, i32* %b, i32* %out) {
  ; EXTRA
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %pa = getelementptr i32, i32* %a, i32 %i
  %pb = getelementptr i32, i32* %b, i32 %i
  %pout = getelementptr i32, i32* %out, i32 %i
  %x = load i32, i32* %pa
  %y = load i32, i32* %pb
  %scaled = mul i32 %x, 3
  %sum = add i32 %scaled, %y
  store i32 %sum, i32* %pout
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

!nvvm.annotations = !{!0}
!0 = !{void (i32*, i32*, i32*)* @combine, !"kernel", i32 1}
!nvvmir.version = !{!1}
!1 = !{i32 2, i32 0}
; DIRECTIVE
