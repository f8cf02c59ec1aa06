source_filename = "LLVMDialectModule"
target datalayout = "e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"
target triple = "amdgcn-amd-amdhsa"

@global_smem = external addrspace(3) global [0 x i8], align 16

; Function Attrs: nofree norecurse nounwind
define amdgpu_kernel void @matmul_int8(ptr addrspace(1) inreg readonly captures(none) %0, ptr addrspace(1) inreg readonly captures(none) %1, ptr addrspace(1) inreg writeonly captures(none) %2, i32 inreg %3, i32 inreg %4, i32 inreg %5, ptr addrspace(1) inreg readnone captures(none) %6, ptr addrspace(1) inreg readnone captures(none) %7) local_unnamed_addr #0 {
  %9 = add i32 %3, 127
  %10 = sdiv i32 %9, 128
  %11 = add i32 %4, 63
  %12 = sdiv i32 %11, 64
  %13 = tail call i32 @llvm.amdgcn.workgroup.id.x()
  %14 = shl nsw i32 %12, 3
  %.frozen = freeze i32 %14
  %15 = sdiv i32 %13, %.frozen
  %16 = mul i32 %15, %.frozen
  %.decomposed = sub i32 %13, %16
  %17 = shl i32 %15, 3
  %18 = sub i32 %10, %17
  %19 = tail call i32 @llvm.smin.i32(i32 %18, i32 8)
  %.frozen645 = freeze i32 %19
  %20 = sdiv i32 %.decomposed, %.frozen645
  %21 = mul i32 %20, %.frozen645
  %.decomposed646 = sub i32 %.decomposed, %21
  %22 = add i32 %.decomposed646, %17
  %23 = shl i32 %22, 7
  %24 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %25 = lshr i32 %24, 2
  %26 = and i32 %25, 31
  %27 = or disjoint i32 %26, 32
  %28 = and i32 %24, 15
  %29 = and i32 %24, 64
  %30 = or disjoint i32 %23, %26
  %31 = or disjoint i32 %23, %27
  %32 = or disjoint i32 %30, 64
  %33 = or disjoint i32 %30, 96
  %34 = shl i32 %20, 6
  %35 = and i32 %24, 32
  %36 = or disjoint i32 %34, %26
  %37 = or disjoint i32 %34, %27
  %38 = srem i32 %30, %3
  %39 = srem i32 %31, %3
  %40 = srem i32 %32, %3
  %41 = srem i32 %33, %3
  %42 = srem i32 %36, %4
  %43 = srem i32 %37, %4
  %44 = shl nuw nsw i32 %24, 4
  %45 = and i32 %44, 48
  %46 = mul i32 %38, %5
  %47 = mul i32 %39, %5
  %48 = mul i32 %40, %5
  %49 = mul i32 %41, %5
  %50 = add i32 %46, %45
  %51 = add i32 %47, %45
  %52 = add i32 %48, %45
  %53 = add i32 %49, %45
  %54 = icmp sgt i32 %5, 0
  %55 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %0, i16 0, i64 2147483646, i32 822243328)
  %56 = select i1 %54, i32 %50, i32 -2147483648
  %57 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %55, i32 %56, i32 0, i32 0)
  %58 = select i1 %54, i32 %51, i32 -2147483648
  %59 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %55, i32 %58, i32 0, i32 0)
  %60 = select i1 %54, i32 %52, i32 -2147483648
  %61 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %55, i32 %60, i32 0, i32 0)
  %62 = select i1 %54, i32 %53, i32 -2147483648
  %63 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %55, i32 %62, i32 0, i32 0)
  %64 = mul i32 %42, %5
  %65 = mul i32 %43, %5
  %66 = add i32 %64, %45
  %67 = add i32 %65, %45
  %68 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %1, i16 0, i64 2147483646, i32 822243328)
  %69 = select i1 %54, i32 %66, i32 -2147483648
  %70 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %68, i32 %69, i32 0, i32 0)
  %71 = select i1 %54, i32 %67, i32 -2147483648
  %72 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %68, i32 %71, i32 0, i32 0)
  %73 = and i32 %44, 2032
  %74 = shl nuw nsw i32 %24, 1
  %75 = and i32 %74, 48
  %76 = xor i32 %73, %75
  %77 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %76
  store <4 x i32> %57, ptr addrspace(3) %77, align 16
  %78 = or disjoint i32 %76, 2048
  %79 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %78
  store <4 x i32> %59, ptr addrspace(3) %79, align 16
  %80 = getelementptr inbounds nuw i8, ptr addrspace(3) %77, i32 4096
  store <4 x i32> %61, ptr addrspace(3) %80, align 16
  %81 = getelementptr inbounds nuw i8, ptr addrspace(3) %77, i32 6144
  store <4 x i32> %63, ptr addrspace(3) %81, align 16
  %82 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %76
  store <4 x i32> %70, ptr addrspace(3) %82, align 16
  %83 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %78
  store <4 x i32> %72, ptr addrspace(3) %83, align 16
  %84 = add i32 %5, -64
  %85 = icmp sgt i32 %84, 0
  br i1 %85, label %.lr.ph, label %._crit_edge

.lr.ph:                                           ; preds = %8
  %86 = shl nuw nsw i32 %28, 6
  %87 = shl nuw nsw i32 %24, 3
  %88 = and i32 %87, 48
  %89 = shl nuw nsw i32 %29, 4
  %90 = or disjoint i32 %86, %88
  %91 = or disjoint i32 %90, %89
  %92 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %91
  %93 = getelementptr inbounds nuw i8, ptr addrspace(3) %92, i32 2048
  %94 = getelementptr inbounds nuw i8, ptr addrspace(3) %92, i32 4096
  %95 = getelementptr inbounds nuw i8, ptr addrspace(3) %92, i32 6144
  %96 = xor i32 %91, 16
  %97 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %96
  %98 = getelementptr inbounds nuw i8, ptr addrspace(3) %97, i32 2048
  %99 = getelementptr inbounds nuw i8, ptr addrspace(3) %97, i32 4096
  %100 = getelementptr inbounds nuw i8, ptr addrspace(3) %97, i32 6144
  %101 = xor i32 %91, 32
  %102 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %101
  %103 = getelementptr inbounds nuw i8, ptr addrspace(3) %102, i32 2048
  %104 = getelementptr inbounds nuw i8, ptr addrspace(3) %102, i32 4096
  %105 = getelementptr inbounds nuw i8, ptr addrspace(3) %102, i32 6144
  %106 = xor i32 %91, 48
  %107 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %106
  %108 = getelementptr inbounds nuw i8, ptr addrspace(3) %107, i32 2048
  %109 = getelementptr inbounds nuw i8, ptr addrspace(3) %107, i32 4096
  %110 = getelementptr inbounds nuw i8, ptr addrspace(3) %107, i32 6144
  %111 = shl nuw nsw i32 %35, 5
  %112 = or disjoint i32 %90, %111
  %113 = xor i32 %112, 16
  %114 = xor i32 %112, 32
  %115 = xor i32 %112, 48
  %116 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %112
  %117 = getelementptr inbounds nuw i8, ptr addrspace(3) %116, i32 2048
  %118 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %113
  %119 = getelementptr inbounds nuw i8, ptr addrspace(3) %118, i32 2048
  %120 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %114
  %121 = getelementptr inbounds nuw i8, ptr addrspace(3) %120, i32 2048
  %122 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %115
  %123 = getelementptr inbounds nuw i8, ptr addrspace(3) %122, i32 2048
  br label %124

124:                                              ; preds = %124, %.lr.ph
  %.pn159198 = phi i32 [ %67, %.lr.ph ], [ %195, %124 ]
  %.pn191197 = phi i32 [ %66, %.lr.ph ], [ %194, %124 ]
  %.pn31196 = phi i32 [ %53, %.lr.ph ], [ %193, %124 ]
  %.pn63195 = phi i32 [ %52, %.lr.ph ], [ %192, %124 ]
  %.pn95194 = phi i32 [ %51, %.lr.ph ], [ %191, %124 ]
  %.pn127193 = phi i32 [ %50, %.lr.ph ], [ %190, %124 ]
  %125 = phi i32 [ 0, %.lr.ph ], [ %238, %124 ]
  %126 = phi i32 [ 0, %.lr.ph ], [ %239, %124 ]
  %127 = phi i32 [ 0, %.lr.ph ], [ %240, %124 ]
  %128 = phi i32 [ 0, %.lr.ph ], [ %241, %124 ]
  %129 = phi i32 [ 0, %.lr.ph ], [ %242, %124 ]
  %130 = phi i32 [ 0, %.lr.ph ], [ %243, %124 ]
  %131 = phi i32 [ 0, %.lr.ph ], [ %244, %124 ]
  %132 = phi i32 [ 0, %.lr.ph ], [ %245, %124 ]
  %133 = phi i32 [ 0, %.lr.ph ], [ %258, %124 ]
  %134 = phi i32 [ 0, %.lr.ph ], [ %259, %124 ]
  %135 = phi i32 [ 0, %.lr.ph ], [ %260, %124 ]
  %136 = phi i32 [ 0, %.lr.ph ], [ %261, %124 ]
  %137 = phi i32 [ 0, %.lr.ph ], [ %262, %124 ]
  %138 = phi i32 [ 0, %.lr.ph ], [ %263, %124 ]
  %139 = phi i32 [ 0, %.lr.ph ], [ %264, %124 ]
  %140 = phi i32 [ 0, %.lr.ph ], [ %265, %124 ]
  %141 = phi i32 [ 0, %.lr.ph ], [ %278, %124 ]
  %142 = phi i32 [ 0, %.lr.ph ], [ %279, %124 ]
  %143 = phi i32 [ 0, %.lr.ph ], [ %280, %124 ]
  %144 = phi i32 [ 0, %.lr.ph ], [ %281, %124 ]
  %145 = phi i32 [ 0, %.lr.ph ], [ %282, %124 ]
  %146 = phi i32 [ 0, %.lr.ph ], [ %283, %124 ]
  %147 = phi i32 [ 0, %.lr.ph ], [ %284, %124 ]
  %148 = phi i32 [ 0, %.lr.ph ], [ %285, %124 ]
  %149 = phi i32 [ 0, %.lr.ph ], [ %298, %124 ]
  %150 = phi i32 [ 0, %.lr.ph ], [ %299, %124 ]
  %151 = phi i32 [ 0, %.lr.ph ], [ %300, %124 ]
  %152 = phi i32 [ 0, %.lr.ph ], [ %301, %124 ]
  %153 = phi i32 [ 0, %.lr.ph ], [ %302, %124 ]
  %154 = phi i32 [ 0, %.lr.ph ], [ %303, %124 ]
  %155 = phi i32 [ 0, %.lr.ph ], [ %304, %124 ]
  %156 = phi i32 [ 0, %.lr.ph ], [ %305, %124 ]
  %157 = phi i32 [ 0, %.lr.ph ], [ %318, %124 ]
  %158 = phi i32 [ 0, %.lr.ph ], [ %319, %124 ]
  %159 = phi i32 [ 0, %.lr.ph ], [ %320, %124 ]
  %160 = phi i32 [ 0, %.lr.ph ], [ %321, %124 ]
  %161 = phi i32 [ 0, %.lr.ph ], [ %322, %124 ]
  %162 = phi i32 [ 0, %.lr.ph ], [ %323, %124 ]
  %163 = phi i32 [ 0, %.lr.ph ], [ %324, %124 ]
  %164 = phi i32 [ 0, %.lr.ph ], [ %325, %124 ]
  %165 = phi i32 [ 0, %.lr.ph ], [ %338, %124 ]
  %166 = phi i32 [ 0, %.lr.ph ], [ %339, %124 ]
  %167 = phi i32 [ 0, %.lr.ph ], [ %340, %124 ]
  %168 = phi i32 [ 0, %.lr.ph ], [ %341, %124 ]
  %169 = phi i32 [ 0, %.lr.ph ], [ %342, %124 ]
  %170 = phi i32 [ 0, %.lr.ph ], [ %343, %124 ]
  %171 = phi i32 [ 0, %.lr.ph ], [ %344, %124 ]
  %172 = phi i32 [ 0, %.lr.ph ], [ %345, %124 ]
  %173 = phi i32 [ 0, %.lr.ph ], [ %358, %124 ]
  %174 = phi i32 [ 0, %.lr.ph ], [ %359, %124 ]
  %175 = phi i32 [ 0, %.lr.ph ], [ %360, %124 ]
  %176 = phi i32 [ 0, %.lr.ph ], [ %361, %124 ]
  %177 = phi i32 [ 0, %.lr.ph ], [ %362, %124 ]
  %178 = phi i32 [ 0, %.lr.ph ], [ %363, %124 ]
  %179 = phi i32 [ 0, %.lr.ph ], [ %364, %124 ]
  %180 = phi i32 [ 0, %.lr.ph ], [ %365, %124 ]
  %181 = phi i32 [ 0, %.lr.ph ], [ %378, %124 ]
  %182 = phi i32 [ 0, %.lr.ph ], [ %379, %124 ]
  %183 = phi i32 [ 0, %.lr.ph ], [ %380, %124 ]
  %184 = phi i32 [ 0, %.lr.ph ], [ %381, %124 ]
  %185 = phi i32 [ 0, %.lr.ph ], [ %382, %124 ]
  %186 = phi i32 [ 0, %.lr.ph ], [ %383, %124 ]
  %187 = phi i32 [ 0, %.lr.ph ], [ %384, %124 ]
  %188 = phi i32 [ 0, %.lr.ph ], [ %385, %124 ]
  %189 = phi i32 [ 0, %.lr.ph ], [ %386, %124 ]
  %190 = add i32 %.pn127193, 64
  %191 = add i32 %.pn95194, 64
  %192 = add i32 %.pn63195, 64
  %193 = add i32 %.pn31196, 64
  %194 = add i32 %.pn191197, 64
  %195 = add i32 %.pn159198, 64
  %196 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %55, i32 %190, i32 0, i32 0)
  %197 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %55, i32 %191, i32 0, i32 0)
  %198 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %55, i32 %192, i32 0, i32 0)
  %199 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %55, i32 %193, i32 0, i32 0)
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %200 = load <4 x i32>, ptr addrspace(3) %92, align 16
  %201 = load <4 x i32>, ptr addrspace(3) %93, align 16
  %202 = load <4 x i32>, ptr addrspace(3) %94, align 16
  %203 = load <4 x i32>, ptr addrspace(3) %95, align 16
  %204 = load <4 x i32>, ptr addrspace(3) %97, align 16
  %205 = load <4 x i32>, ptr addrspace(3) %98, align 16
  %206 = load <4 x i32>, ptr addrspace(3) %99, align 16
  %207 = load <4 x i32>, ptr addrspace(3) %100, align 16
  %208 = load <4 x i32>, ptr addrspace(3) %102, align 16
  %209 = load <4 x i32>, ptr addrspace(3) %103, align 16
  %210 = load <4 x i32>, ptr addrspace(3) %104, align 16
  %211 = load <4 x i32>, ptr addrspace(3) %105, align 16
  %212 = load <4 x i32>, ptr addrspace(3) %107, align 16
  %213 = load <4 x i32>, ptr addrspace(3) %108, align 16
  %214 = load <4 x i32>, ptr addrspace(3) %109, align 16
  %215 = load <4 x i32>, ptr addrspace(3) %110, align 16
  %216 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %68, i32 %194, i32 0, i32 0)
  %217 = tail call <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) %68, i32 %195, i32 0, i32 0)
  %218 = load <4 x i32>, ptr addrspace(3) %116, align 16
  %219 = load <4 x i32>, ptr addrspace(3) %117, align 16
  %220 = load <4 x i32>, ptr addrspace(3) %118, align 16
  %221 = load <4 x i32>, ptr addrspace(3) %119, align 16
  %222 = load <4 x i32>, ptr addrspace(3) %120, align 16
  %223 = load <4 x i32>, ptr addrspace(3) %121, align 16
  %224 = load <4 x i32>, ptr addrspace(3) %122, align 16
  %225 = load <4 x i32>, ptr addrspace(3) %123, align 16
  %226 = insertelement <8 x i32> poison, i32 %125, i64 0
  %227 = insertelement <8 x i32> %226, i32 %126, i64 1
  %228 = insertelement <8 x i32> %227, i32 %127, i64 2
  %229 = insertelement <8 x i32> %228, i32 %128, i64 3
  %230 = insertelement <8 x i32> %229, i32 %129, i64 4
  %231 = insertelement <8 x i32> %230, i32 %130, i64 5
  %232 = insertelement <8 x i32> %231, i32 %131, i64 6
  %233 = insertelement <8 x i32> %232, i32 %132, i64 7
  %234 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %218, i1 true, <4 x i32> %200, <8 x i32> %233, i1 false)
  %235 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %220, i1 true, <4 x i32> %204, <8 x i32> %234, i1 false)
  %236 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %222, i1 true, <4 x i32> %208, <8 x i32> %235, i1 false)
  %237 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %224, i1 true, <4 x i32> %212, <8 x i32> %236, i1 false)
  %238 = extractelement <8 x i32> %237, i64 0
  %239 = extractelement <8 x i32> %237, i64 1
  %240 = extractelement <8 x i32> %237, i64 2
  %241 = extractelement <8 x i32> %237, i64 3
  %242 = extractelement <8 x i32> %237, i64 4
  %243 = extractelement <8 x i32> %237, i64 5
  %244 = extractelement <8 x i32> %237, i64 6
  %245 = extractelement <8 x i32> %237, i64 7
  %246 = insertelement <8 x i32> poison, i32 %133, i64 0
  %247 = insertelement <8 x i32> %246, i32 %134, i64 1
  %248 = insertelement <8 x i32> %247, i32 %135, i64 2
  %249 = insertelement <8 x i32> %248, i32 %136, i64 3
  %250 = insertelement <8 x i32> %249, i32 %137, i64 4
  %251 = insertelement <8 x i32> %250, i32 %138, i64 5
  %252 = insertelement <8 x i32> %251, i32 %139, i64 6
  %253 = insertelement <8 x i32> %252, i32 %140, i64 7
  %254 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %219, i1 true, <4 x i32> %200, <8 x i32> %253, i1 false)
  %255 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %221, i1 true, <4 x i32> %204, <8 x i32> %254, i1 false)
  %256 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %223, i1 true, <4 x i32> %208, <8 x i32> %255, i1 false)
  %257 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %225, i1 true, <4 x i32> %212, <8 x i32> %256, i1 false)
  %258 = extractelement <8 x i32> %257, i64 0
  %259 = extractelement <8 x i32> %257, i64 1
  %260 = extractelement <8 x i32> %257, i64 2
  %261 = extractelement <8 x i32> %257, i64 3
  %262 = extractelement <8 x i32> %257, i64 4
  %263 = extractelement <8 x i32> %257, i64 5
  %264 = extractelement <8 x i32> %257, i64 6
  %265 = extractelement <8 x i32> %257, i64 7
  %266 = insertelement <8 x i32> poison, i32 %141, i64 0
  %267 = insertelement <8 x i32> %266, i32 %142, i64 1
  %268 = insertelement <8 x i32> %267, i32 %143, i64 2
  %269 = insertelement <8 x i32> %268, i32 %144, i64 3
  %270 = insertelement <8 x i32> %269, i32 %145, i64 4
  %271 = insertelement <8 x i32> %270, i32 %146, i64 5
  %272 = insertelement <8 x i32> %271, i32 %147, i64 6
  %273 = insertelement <8 x i32> %272, i32 %148, i64 7
  %274 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %218, i1 true, <4 x i32> %201, <8 x i32> %273, i1 false)
  %275 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %220, i1 true, <4 x i32> %205, <8 x i32> %274, i1 false)
  %276 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %222, i1 true, <4 x i32> %209, <8 x i32> %275, i1 false)
  %277 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %224, i1 true, <4 x i32> %213, <8 x i32> %276, i1 false)
  %278 = extractelement <8 x i32> %277, i64 0
  %279 = extractelement <8 x i32> %277, i64 1
  %280 = extractelement <8 x i32> %277, i64 2
  %281 = extractelement <8 x i32> %277, i64 3
  %282 = extractelement <8 x i32> %277, i64 4
  %283 = extractelement <8 x i32> %277, i64 5
  %284 = extractelement <8 x i32> %277, i64 6
  %285 = extractelement <8 x i32> %277, i64 7
  %286 = insertelement <8 x i32> poison, i32 %149, i64 0
  %287 = insertelement <8 x i32> %286, i32 %150, i64 1
  %288 = insertelement <8 x i32> %287, i32 %151, i64 2
  %289 = insertelement <8 x i32> %288, i32 %152, i64 3
  %290 = insertelement <8 x i32> %289, i32 %153, i64 4
  %291 = insertelement <8 x i32> %290, i32 %154, i64 5
  %292 = insertelement <8 x i32> %291, i32 %155, i64 6
  %293 = insertelement <8 x i32> %292, i32 %156, i64 7
  %294 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %219, i1 true, <4 x i32> %201, <8 x i32> %293, i1 false)
  %295 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %221, i1 true, <4 x i32> %205, <8 x i32> %294, i1 false)
  %296 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %223, i1 true, <4 x i32> %209, <8 x i32> %295, i1 false)
  %297 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %225, i1 true, <4 x i32> %213, <8 x i32> %296, i1 false)
  %298 = extractelement <8 x i32> %297, i64 0
  %299 = extractelement <8 x i32> %297, i64 1
  %300 = extractelement <8 x i32> %297, i64 2
  %301 = extractelement <8 x i32> %297, i64 3
  %302 = extractelement <8 x i32> %297, i64 4
  %303 = extractelement <8 x i32> %297, i64 5
  %304 = extractelement <8 x i32> %297, i64 6
  %305 = extractelement <8 x i32> %297, i64 7
  %306 = insertelement <8 x i32> poison, i32 %157, i64 0
  %307 = insertelement <8 x i32> %306, i32 %158, i64 1
  %308 = insertelement <8 x i32> %307, i32 %159, i64 2
  %309 = insertelement <8 x i32> %308, i32 %160, i64 3
  %310 = insertelement <8 x i32> %309, i32 %161, i64 4
  %311 = insertelement <8 x i32> %310, i32 %162, i64 5
  %312 = insertelement <8 x i32> %311, i32 %163, i64 6
  %313 = insertelement <8 x i32> %312, i32 %164, i64 7
  %314 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %218, i1 true, <4 x i32> %202, <8 x i32> %313, i1 false)
  %315 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %220, i1 true, <4 x i32> %206, <8 x i32> %314, i1 false)
  %316 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %222, i1 true, <4 x i32> %210, <8 x i32> %315, i1 false)
  %317 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %224, i1 true, <4 x i32> %214, <8 x i32> %316, i1 false)
  %318 = extractelement <8 x i32> %317, i64 0
  %319 = extractelement <8 x i32> %317, i64 1
  %320 = extractelement <8 x i32> %317, i64 2
  %321 = extractelement <8 x i32> %317, i64 3
  %322 = extractelement <8 x i32> %317, i64 4
  %323 = extractelement <8 x i32> %317, i64 5
  %324 = extractelement <8 x i32> %317, i64 6
  %325 = extractelement <8 x i32> %317, i64 7
  %326 = insertelement <8 x i32> poison, i32 %165, i64 0
  %327 = insertelement <8 x i32> %326, i32 %166, i64 1
  %328 = insertelement <8 x i32> %327, i32 %167, i64 2
  %329 = insertelement <8 x i32> %328, i32 %168, i64 3
  %330 = insertelement <8 x i32> %329, i32 %169, i64 4
  %331 = insertelement <8 x i32> %330, i32 %170, i64 5
  %332 = insertelement <8 x i32> %331, i32 %171, i64 6
  %333 = insertelement <8 x i32> %332, i32 %172, i64 7
  %334 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %219, i1 true, <4 x i32> %202, <8 x i32> %333, i1 false)
  %335 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %221, i1 true, <4 x i32> %206, <8 x i32> %334, i1 false)
  %336 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %223, i1 true, <4 x i32> %210, <8 x i32> %335, i1 false)
  %337 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %225, i1 true, <4 x i32> %214, <8 x i32> %336, i1 false)
  %338 = extractelement <8 x i32> %337, i64 0
  %339 = extractelement <8 x i32> %337, i64 1
  %340 = extractelement <8 x i32> %337, i64 2
  %341 = extractelement <8 x i32> %337, i64 3
  %342 = extractelement <8 x i32> %337, i64 4
  %343 = extractelement <8 x i32> %337, i64 5
  %344 = extractelement <8 x i32> %337, i64 6
  %345 = extractelement <8 x i32> %337, i64 7
  %346 = insertelement <8 x i32> poison, i32 %173, i64 0
  %347 = insertelement <8 x i32> %346, i32 %174, i64 1
  %348 = insertelement <8 x i32> %347, i32 %175, i64 2
  %349 = insertelement <8 x i32> %348, i32 %176, i64 3
  %350 = insertelement <8 x i32> %349, i32 %177, i64 4
  %351 = insertelement <8 x i32> %350, i32 %178, i64 5
  %352 = insertelement <8 x i32> %351, i32 %179, i64 6
  %353 = insertelement <8 x i32> %352, i32 %180, i64 7
  %354 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %218, i1 true, <4 x i32> %203, <8 x i32> %353, i1 false)
  %355 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %220, i1 true, <4 x i32> %207, <8 x i32> %354, i1 false)
  %356 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %222, i1 true, <4 x i32> %211, <8 x i32> %355, i1 false)
  %357 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %224, i1 true, <4 x i32> %215, <8 x i32> %356, i1 false)
  %358 = extractelement <8 x i32> %357, i64 0
  %359 = extractelement <8 x i32> %357, i64 1
  %360 = extractelement <8 x i32> %357, i64 2
  %361 = extractelement <8 x i32> %357, i64 3
  %362 = extractelement <8 x i32> %357, i64 4
  %363 = extractelement <8 x i32> %357, i64 5
  %364 = extractelement <8 x i32> %357, i64 6
  %365 = extractelement <8 x i32> %357, i64 7
  %366 = insertelement <8 x i32> poison, i32 %181, i64 0
  %367 = insertelement <8 x i32> %366, i32 %182, i64 1
  %368 = insertelement <8 x i32> %367, i32 %183, i64 2
  %369 = insertelement <8 x i32> %368, i32 %184, i64 3
  %370 = insertelement <8 x i32> %369, i32 %185, i64 4
  %371 = insertelement <8 x i32> %370, i32 %186, i64 5
  %372 = insertelement <8 x i32> %371, i32 %187, i64 6
  %373 = insertelement <8 x i32> %372, i32 %188, i64 7
  %374 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %219, i1 true, <4 x i32> %203, <8 x i32> %373, i1 false)
  %375 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %221, i1 true, <4 x i32> %207, <8 x i32> %374, i1 false)
  %376 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %223, i1 true, <4 x i32> %211, <8 x i32> %375, i1 false)
  %377 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %225, i1 true, <4 x i32> %215, <8 x i32> %376, i1 false)
  %378 = extractelement <8 x i32> %377, i64 0
  %379 = extractelement <8 x i32> %377, i64 1
  %380 = extractelement <8 x i32> %377, i64 2
  %381 = extractelement <8 x i32> %377, i64 3
  %382 = extractelement <8 x i32> %377, i64 4
  %383 = extractelement <8 x i32> %377, i64 5
  %384 = extractelement <8 x i32> %377, i64 6
  %385 = extractelement <8 x i32> %377, i64 7
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  store <4 x i32> %196, ptr addrspace(3) %77, align 16
  store <4 x i32> %197, ptr addrspace(3) %79, align 16
  store <4 x i32> %198, ptr addrspace(3) %80, align 16
  store <4 x i32> %199, ptr addrspace(3) %81, align 16
  store <4 x i32> %216, ptr addrspace(3) %82, align 16
  store <4 x i32> %217, ptr addrspace(3) %83, align 16
  %386 = add i32 %189, 64
  %387 = icmp slt i32 %386, %84
  br i1 %387, label %124, label %._crit_edge

._crit_edge:                                      ; preds = %124, %8
  %388 = phi i32 [ 0, %8 ], [ %238, %124 ]
  %389 = phi i32 [ 0, %8 ], [ %239, %124 ]
  %390 = phi i32 [ 0, %8 ], [ %240, %124 ]
  %391 = phi i32 [ 0, %8 ], [ %241, %124 ]
  %392 = phi i32 [ 0, %8 ], [ %242, %124 ]
  %393 = phi i32 [ 0, %8 ], [ %243, %124 ]
  %394 = phi i32 [ 0, %8 ], [ %244, %124 ]
  %395 = phi i32 [ 0, %8 ], [ %245, %124 ]
  %396 = phi i32 [ 0, %8 ], [ %258, %124 ]
  %397 = phi i32 [ 0, %8 ], [ %259, %124 ]
  %398 = phi i32 [ 0, %8 ], [ %260, %124 ]
  %399 = phi i32 [ 0, %8 ], [ %261, %124 ]
  %400 = phi i32 [ 0, %8 ], [ %262, %124 ]
  %401 = phi i32 [ 0, %8 ], [ %263, %124 ]
  %402 = phi i32 [ 0, %8 ], [ %264, %124 ]
  %403 = phi i32 [ 0, %8 ], [ %265, %124 ]
  %404 = phi i32 [ 0, %8 ], [ %278, %124 ]
  %405 = phi i32 [ 0, %8 ], [ %279, %124 ]
  %406 = phi i32 [ 0, %8 ], [ %280, %124 ]
  %407 = phi i32 [ 0, %8 ], [ %281, %124 ]
  %408 = phi i32 [ 0, %8 ], [ %282, %124 ]
  %409 = phi i32 [ 0, %8 ], [ %283, %124 ]
  %410 = phi i32 [ 0, %8 ], [ %284, %124 ]
  %411 = phi i32 [ 0, %8 ], [ %285, %124 ]
  %412 = phi i32 [ 0, %8 ], [ %298, %124 ]
  %413 = phi i32 [ 0, %8 ], [ %299, %124 ]
  %414 = phi i32 [ 0, %8 ], [ %300, %124 ]
  %415 = phi i32 [ 0, %8 ], [ %301, %124 ]
  %416 = phi i32 [ 0, %8 ], [ %302, %124 ]
  %417 = phi i32 [ 0, %8 ], [ %303, %124 ]
  %418 = phi i32 [ 0, %8 ], [ %304, %124 ]
  %419 = phi i32 [ 0, %8 ], [ %305, %124 ]
  %420 = phi i32 [ 0, %8 ], [ %318, %124 ]
  %421 = phi i32 [ 0, %8 ], [ %319, %124 ]
  %422 = phi i32 [ 0, %8 ], [ %320, %124 ]
  %423 = phi i32 [ 0, %8 ], [ %321, %124 ]
  %424 = phi i32 [ 0, %8 ], [ %322, %124 ]
  %425 = phi i32 [ 0, %8 ], [ %323, %124 ]
  %426 = phi i32 [ 0, %8 ], [ %324, %124 ]
  %427 = phi i32 [ 0, %8 ], [ %325, %124 ]
  %428 = phi i32 [ 0, %8 ], [ %338, %124 ]
  %429 = phi i32 [ 0, %8 ], [ %339, %124 ]
  %430 = phi i32 [ 0, %8 ], [ %340, %124 ]
  %431 = phi i32 [ 0, %8 ], [ %341, %124 ]
  %432 = phi i32 [ 0, %8 ], [ %342, %124 ]
  %433 = phi i32 [ 0, %8 ], [ %343, %124 ]
  %434 = phi i32 [ 0, %8 ], [ %344, %124 ]
  %435 = phi i32 [ 0, %8 ], [ %345, %124 ]
  %436 = phi i32 [ 0, %8 ], [ %358, %124 ]
  %437 = phi i32 [ 0, %8 ], [ %359, %124 ]
  %438 = phi i32 [ 0, %8 ], [ %360, %124 ]
  %439 = phi i32 [ 0, %8 ], [ %361, %124 ]
  %440 = phi i32 [ 0, %8 ], [ %362, %124 ]
  %441 = phi i32 [ 0, %8 ], [ %363, %124 ]
  %442 = phi i32 [ 0, %8 ], [ %364, %124 ]
  %443 = phi i32 [ 0, %8 ], [ %365, %124 ]
  %444 = phi i32 [ 0, %8 ], [ %378, %124 ]
  %445 = phi i32 [ 0, %8 ], [ %379, %124 ]
  %446 = phi i32 [ 0, %8 ], [ %380, %124 ]
  %447 = phi i32 [ 0, %8 ], [ %381, %124 ]
  %448 = phi i32 [ 0, %8 ], [ %382, %124 ]
  %449 = phi i32 [ 0, %8 ], [ %383, %124 ]
  %450 = phi i32 [ 0, %8 ], [ %384, %124 ]
  %451 = phi i32 [ 0, %8 ], [ %385, %124 ]
  %452 = add i32 %5, 63
  %453 = icmp sgt i32 %452, 63
  fence syncscope("workgroup") release
  tail call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  br i1 %453, label %454, label %._crit_edge._crit_edge

454:                                              ; preds = %._crit_edge
  %455 = shl nuw nsw i32 %35, 5
  %456 = shl nuw nsw i32 %28, 6
  %457 = shl nuw nsw i32 %24, 3
  %458 = and i32 %457, 48
  %459 = or disjoint i32 %456, %458
  %460 = or disjoint i32 %459, %455
  %461 = xor i32 %460, 48
  %462 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %461
  %463 = getelementptr inbounds nuw i8, ptr addrspace(3) %462, i32 2048
  %464 = load <4 x i32>, ptr addrspace(3) %463, align 16
  %465 = load <4 x i32>, ptr addrspace(3) %462, align 16
  %466 = xor i32 %460, 32
  %467 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %466
  %468 = getelementptr inbounds nuw i8, ptr addrspace(3) %467, i32 2048
  %469 = load <4 x i32>, ptr addrspace(3) %468, align 16
  %470 = load <4 x i32>, ptr addrspace(3) %467, align 16
  %471 = xor i32 %460, 16
  %472 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %471
  %473 = getelementptr inbounds nuw i8, ptr addrspace(3) %472, i32 2048
  %474 = load <4 x i32>, ptr addrspace(3) %473, align 16
  %475 = load <4 x i32>, ptr addrspace(3) %472, align 16
  %476 = getelementptr inbounds nuw i8, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @global_smem, i32 8192), i32 %460
  %477 = getelementptr inbounds nuw i8, ptr addrspace(3) %476, i32 2048
  %478 = load <4 x i32>, ptr addrspace(3) %477, align 16
  %479 = load <4 x i32>, ptr addrspace(3) %476, align 16
  %480 = shl nuw nsw i32 %29, 4
  %481 = or disjoint i32 %459, %480
  %482 = xor i32 %481, 48
  %483 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %482
  %484 = getelementptr inbounds nuw i8, ptr addrspace(3) %483, i32 6144
  %485 = load <4 x i32>, ptr addrspace(3) %484, align 16
  %486 = getelementptr inbounds nuw i8, ptr addrspace(3) %483, i32 4096
  %487 = load <4 x i32>, ptr addrspace(3) %486, align 16
  %488 = getelementptr inbounds nuw i8, ptr addrspace(3) %483, i32 2048
  %489 = load <4 x i32>, ptr addrspace(3) %488, align 16
  %490 = load <4 x i32>, ptr addrspace(3) %483, align 16
  %491 = xor i32 %481, 32
  %492 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %491
  %493 = getelementptr inbounds nuw i8, ptr addrspace(3) %492, i32 6144
  %494 = load <4 x i32>, ptr addrspace(3) %493, align 16
  %495 = getelementptr inbounds nuw i8, ptr addrspace(3) %492, i32 4096
  %496 = load <4 x i32>, ptr addrspace(3) %495, align 16
  %497 = getelementptr inbounds nuw i8, ptr addrspace(3) %492, i32 2048
  %498 = load <4 x i32>, ptr addrspace(3) %497, align 16
  %499 = load <4 x i32>, ptr addrspace(3) %492, align 16
  %500 = xor i32 %481, 16
  %501 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %500
  %502 = getelementptr inbounds nuw i8, ptr addrspace(3) %501, i32 6144
  %503 = load <4 x i32>, ptr addrspace(3) %502, align 16
  %504 = getelementptr inbounds nuw i8, ptr addrspace(3) %501, i32 4096
  %505 = load <4 x i32>, ptr addrspace(3) %504, align 16
  %506 = getelementptr inbounds nuw i8, ptr addrspace(3) %501, i32 2048
  %507 = load <4 x i32>, ptr addrspace(3) %506, align 16
  %508 = load <4 x i32>, ptr addrspace(3) %501, align 16
  %509 = getelementptr inbounds nuw i8, ptr addrspace(3) @global_smem, i32 %481
  %510 = getelementptr inbounds nuw i8, ptr addrspace(3) %509, i32 6144
  %511 = load <4 x i32>, ptr addrspace(3) %510, align 16
  %512 = getelementptr inbounds nuw i8, ptr addrspace(3) %509, i32 4096
  %513 = load <4 x i32>, ptr addrspace(3) %512, align 16
  %514 = getelementptr inbounds nuw i8, ptr addrspace(3) %509, i32 2048
  %515 = load <4 x i32>, ptr addrspace(3) %514, align 16
  %516 = load <4 x i32>, ptr addrspace(3) %509, align 16
  %517 = insertelement <8 x i32> poison, i32 %388, i64 0
  %518 = insertelement <8 x i32> %517, i32 %389, i64 1
  %519 = insertelement <8 x i32> %518, i32 %390, i64 2
  %520 = insertelement <8 x i32> %519, i32 %391, i64 3
  %521 = insertelement <8 x i32> %520, i32 %392, i64 4
  %522 = insertelement <8 x i32> %521, i32 %393, i64 5
  %523 = insertelement <8 x i32> %522, i32 %394, i64 6
  %524 = insertelement <8 x i32> %523, i32 %395, i64 7
  %525 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %479, i1 true, <4 x i32> %516, <8 x i32> %524, i1 false)
  %526 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %475, i1 true, <4 x i32> %508, <8 x i32> %525, i1 false)
  %527 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %470, i1 true, <4 x i32> %499, <8 x i32> %526, i1 false)
  %528 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %465, i1 true, <4 x i32> %490, <8 x i32> %527, i1 false)
  %529 = extractelement <8 x i32> %528, i64 0
  %530 = extractelement <8 x i32> %528, i64 1
  %531 = extractelement <8 x i32> %528, i64 2
  %532 = extractelement <8 x i32> %528, i64 3
  %533 = extractelement <8 x i32> %528, i64 4
  %534 = extractelement <8 x i32> %528, i64 5
  %535 = extractelement <8 x i32> %528, i64 6
  %536 = extractelement <8 x i32> %528, i64 7
  %537 = insertelement <8 x i32> poison, i32 %396, i64 0
  %538 = insertelement <8 x i32> %537, i32 %397, i64 1
  %539 = insertelement <8 x i32> %538, i32 %398, i64 2
  %540 = insertelement <8 x i32> %539, i32 %399, i64 3
  %541 = insertelement <8 x i32> %540, i32 %400, i64 4
  %542 = insertelement <8 x i32> %541, i32 %401, i64 5
  %543 = insertelement <8 x i32> %542, i32 %402, i64 6
  %544 = insertelement <8 x i32> %543, i32 %403, i64 7
  %545 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %478, i1 true, <4 x i32> %516, <8 x i32> %544, i1 false)
  %546 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %474, i1 true, <4 x i32> %508, <8 x i32> %545, i1 false)
  %547 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %469, i1 true, <4 x i32> %499, <8 x i32> %546, i1 false)
  %548 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %464, i1 true, <4 x i32> %490, <8 x i32> %547, i1 false)
  %549 = extractelement <8 x i32> %548, i64 0
  %550 = extractelement <8 x i32> %548, i64 1
  %551 = extractelement <8 x i32> %548, i64 2
  %552 = extractelement <8 x i32> %548, i64 3
  %553 = extractelement <8 x i32> %548, i64 4
  %554 = extractelement <8 x i32> %548, i64 5
  %555 = extractelement <8 x i32> %548, i64 6
  %556 = extractelement <8 x i32> %548, i64 7
  %557 = insertelement <8 x i32> poison, i32 %404, i64 0
  %558 = insertelement <8 x i32> %557, i32 %405, i64 1
  %559 = insertelement <8 x i32> %558, i32 %406, i64 2
  %560 = insertelement <8 x i32> %559, i32 %407, i64 3
  %561 = insertelement <8 x i32> %560, i32 %408, i64 4
  %562 = insertelement <8 x i32> %561, i32 %409, i64 5
  %563 = insertelement <8 x i32> %562, i32 %410, i64 6
  %564 = insertelement <8 x i32> %563, i32 %411, i64 7
  %565 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %479, i1 true, <4 x i32> %515, <8 x i32> %564, i1 false)
  %566 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %475, i1 true, <4 x i32> %507, <8 x i32> %565, i1 false)
  %567 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %470, i1 true, <4 x i32> %498, <8 x i32> %566, i1 false)
  %568 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %465, i1 true, <4 x i32> %489, <8 x i32> %567, i1 false)
  %569 = extractelement <8 x i32> %568, i64 0
  %570 = extractelement <8 x i32> %568, i64 1
  %571 = extractelement <8 x i32> %568, i64 2
  %572 = extractelement <8 x i32> %568, i64 3
  %573 = extractelement <8 x i32> %568, i64 4
  %574 = extractelement <8 x i32> %568, i64 5
  %575 = extractelement <8 x i32> %568, i64 6
  %576 = extractelement <8 x i32> %568, i64 7
  %577 = insertelement <8 x i32> poison, i32 %412, i64 0
  %578 = insertelement <8 x i32> %577, i32 %413, i64 1
  %579 = insertelement <8 x i32> %578, i32 %414, i64 2
  %580 = insertelement <8 x i32> %579, i32 %415, i64 3
  %581 = insertelement <8 x i32> %580, i32 %416, i64 4
  %582 = insertelement <8 x i32> %581, i32 %417, i64 5
  %583 = insertelement <8 x i32> %582, i32 %418, i64 6
  %584 = insertelement <8 x i32> %583, i32 %419, i64 7
  %585 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %478, i1 true, <4 x i32> %515, <8 x i32> %584, i1 false)
  %586 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %474, i1 true, <4 x i32> %507, <8 x i32> %585, i1 false)
  %587 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %469, i1 true, <4 x i32> %498, <8 x i32> %586, i1 false)
  %588 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %464, i1 true, <4 x i32> %489, <8 x i32> %587, i1 false)
  %589 = extractelement <8 x i32> %588, i64 0
  %590 = extractelement <8 x i32> %588, i64 1
  %591 = extractelement <8 x i32> %588, i64 2
  %592 = extractelement <8 x i32> %588, i64 3
  %593 = extractelement <8 x i32> %588, i64 4
  %594 = extractelement <8 x i32> %588, i64 5
  %595 = extractelement <8 x i32> %588, i64 6
  %596 = extractelement <8 x i32> %588, i64 7
  %597 = insertelement <8 x i32> poison, i32 %420, i64 0
  %598 = insertelement <8 x i32> %597, i32 %421, i64 1
  %599 = insertelement <8 x i32> %598, i32 %422, i64 2
  %600 = insertelement <8 x i32> %599, i32 %423, i64 3
  %601 = insertelement <8 x i32> %600, i32 %424, i64 4
  %602 = insertelement <8 x i32> %601, i32 %425, i64 5
  %603 = insertelement <8 x i32> %602, i32 %426, i64 6
  %604 = insertelement <8 x i32> %603, i32 %427, i64 7
  %605 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %479, i1 true, <4 x i32> %513, <8 x i32> %604, i1 false)
  %606 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %475, i1 true, <4 x i32> %505, <8 x i32> %605, i1 false)
  %607 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %470, i1 true, <4 x i32> %496, <8 x i32> %606, i1 false)
  %608 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %465, i1 true, <4 x i32> %487, <8 x i32> %607, i1 false)
  %609 = extractelement <8 x i32> %608, i64 0
  %610 = extractelement <8 x i32> %608, i64 1
  %611 = extractelement <8 x i32> %608, i64 2
  %612 = extractelement <8 x i32> %608, i64 3
  %613 = extractelement <8 x i32> %608, i64 4
  %614 = extractelement <8 x i32> %608, i64 5
  %615 = extractelement <8 x i32> %608, i64 6
  %616 = extractelement <8 x i32> %608, i64 7
  %617 = insertelement <8 x i32> poison, i32 %428, i64 0
  %618 = insertelement <8 x i32> %617, i32 %429, i64 1
  %619 = insertelement <8 x i32> %618, i32 %430, i64 2
  %620 = insertelement <8 x i32> %619, i32 %431, i64 3
  %621 = insertelement <8 x i32> %620, i32 %432, i64 4
  %622 = insertelement <8 x i32> %621, i32 %433, i64 5
  %623 = insertelement <8 x i32> %622, i32 %434, i64 6
  %624 = insertelement <8 x i32> %623, i32 %435, i64 7
  %625 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %478, i1 true, <4 x i32> %513, <8 x i32> %624, i1 false)
  %626 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %474, i1 true, <4 x i32> %505, <8 x i32> %625, i1 false)
  %627 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %469, i1 true, <4 x i32> %496, <8 x i32> %626, i1 false)
  %628 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %464, i1 true, <4 x i32> %487, <8 x i32> %627, i1 false)
  %629 = extractelement <8 x i32> %628, i64 0
  %630 = extractelement <8 x i32> %628, i64 1
  %631 = extractelement <8 x i32> %628, i64 2
  %632 = extractelement <8 x i32> %628, i64 3
  %633 = extractelement <8 x i32> %628, i64 4
  %634 = extractelement <8 x i32> %628, i64 5
  %635 = extractelement <8 x i32> %628, i64 6
  %636 = extractelement <8 x i32> %628, i64 7
  %637 = insertelement <8 x i32> poison, i32 %436, i64 0
  %638 = insertelement <8 x i32> %637, i32 %437, i64 1
  %639 = insertelement <8 x i32> %638, i32 %438, i64 2
  %640 = insertelement <8 x i32> %639, i32 %439, i64 3
  %641 = insertelement <8 x i32> %640, i32 %440, i64 4
  %642 = insertelement <8 x i32> %641, i32 %441, i64 5
  %643 = insertelement <8 x i32> %642, i32 %442, i64 6
  %644 = insertelement <8 x i32> %643, i32 %443, i64 7
  %645 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %479, i1 true, <4 x i32> %511, <8 x i32> %644, i1 false)
  %646 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %475, i1 true, <4 x i32> %503, <8 x i32> %645, i1 false)
  %647 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %470, i1 true, <4 x i32> %494, <8 x i32> %646, i1 false)
  %648 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %465, i1 true, <4 x i32> %485, <8 x i32> %647, i1 false)
  %649 = extractelement <8 x i32> %648, i64 0
  %650 = extractelement <8 x i32> %648, i64 1
  %651 = extractelement <8 x i32> %648, i64 2
  %652 = extractelement <8 x i32> %648, i64 3
  %653 = extractelement <8 x i32> %648, i64 4
  %654 = extractelement <8 x i32> %648, i64 5
  %655 = extractelement <8 x i32> %648, i64 6
  %656 = extractelement <8 x i32> %648, i64 7
  %657 = insertelement <8 x i32> poison, i32 %444, i64 0
  %658 = insertelement <8 x i32> %657, i32 %445, i64 1
  %659 = insertelement <8 x i32> %658, i32 %446, i64 2
  %660 = insertelement <8 x i32> %659, i32 %447, i64 3
  %661 = insertelement <8 x i32> %660, i32 %448, i64 4
  %662 = insertelement <8 x i32> %661, i32 %449, i64 5
  %663 = insertelement <8 x i32> %662, i32 %450, i64 6
  %664 = insertelement <8 x i32> %663, i32 %451, i64 7
  %665 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %478, i1 true, <4 x i32> %511, <8 x i32> %664, i1 false)
  %666 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %474, i1 true, <4 x i32> %503, <8 x i32> %665, i1 false)
  %667 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %469, i1 true, <4 x i32> %494, <8 x i32> %666, i1 false)
  %668 = tail call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 true, <4 x i32> %464, i1 true, <4 x i32> %485, <8 x i32> %667, i1 false)
  %669 = extractelement <8 x i32> %668, i64 0
  %670 = extractelement <8 x i32> %668, i64 1
  %671 = extractelement <8 x i32> %668, i64 2
  %672 = extractelement <8 x i32> %668, i64 3
  %673 = extractelement <8 x i32> %668, i64 4
  %674 = extractelement <8 x i32> %668, i64 5
  %675 = extractelement <8 x i32> %668, i64 6
  %676 = extractelement <8 x i32> %668, i64 7
  br label %._crit_edge._crit_edge

._crit_edge._crit_edge:                           ; preds = %454, %._crit_edge
  %677 = phi i32 [ %676, %454 ], [ %451, %._crit_edge ]
  %678 = phi i32 [ %675, %454 ], [ %450, %._crit_edge ]
  %679 = phi i32 [ %674, %454 ], [ %449, %._crit_edge ]
  %680 = phi i32 [ %673, %454 ], [ %448, %._crit_edge ]
  %681 = phi i32 [ %672, %454 ], [ %447, %._crit_edge ]
  %682 = phi i32 [ %671, %454 ], [ %446, %._crit_edge ]
  %683 = phi i32 [ %670, %454 ], [ %445, %._crit_edge ]
  %684 = phi i32 [ %669, %454 ], [ %444, %._crit_edge ]
  %685 = phi i32 [ %656, %454 ], [ %443, %._crit_edge ]
  %686 = phi i32 [ %655, %454 ], [ %442, %._crit_edge ]
  %687 = phi i32 [ %654, %454 ], [ %441, %._crit_edge ]
  %688 = phi i32 [ %653, %454 ], [ %440, %._crit_edge ]
  %689 = phi i32 [ %652, %454 ], [ %439, %._crit_edge ]
  %690 = phi i32 [ %651, %454 ], [ %438, %._crit_edge ]
  %691 = phi i32 [ %650, %454 ], [ %437, %._crit_edge ]
  %692 = phi i32 [ %649, %454 ], [ %436, %._crit_edge ]
  %693 = phi i32 [ %636, %454 ], [ %435, %._crit_edge ]
  %694 = phi i32 [ %635, %454 ], [ %434, %._crit_edge ]
  %695 = phi i32 [ %634, %454 ], [ %433, %._crit_edge ]
  %696 = phi i32 [ %633, %454 ], [ %432, %._crit_edge ]
  %697 = phi i32 [ %632, %454 ], [ %431, %._crit_edge ]
  %698 = phi i32 [ %631, %454 ], [ %430, %._crit_edge ]
  %699 = phi i32 [ %630, %454 ], [ %429, %._crit_edge ]
  %700 = phi i32 [ %629, %454 ], [ %428, %._crit_edge ]
  %701 = phi i32 [ %616, %454 ], [ %427, %._crit_edge ]
  %702 = phi i32 [ %615, %454 ], [ %426, %._crit_edge ]
  %703 = phi i32 [ %614, %454 ], [ %425, %._crit_edge ]
  %704 = phi i32 [ %613, %454 ], [ %424, %._crit_edge ]
  %705 = phi i32 [ %612, %454 ], [ %423, %._crit_edge ]
  %706 = phi i32 [ %611, %454 ], [ %422, %._crit_edge ]
  %707 = phi i32 [ %610, %454 ], [ %421, %._crit_edge ]
  %708 = phi i32 [ %609, %454 ], [ %420, %._crit_edge ]
  %709 = phi i32 [ %596, %454 ], [ %419, %._crit_edge ]
  %710 = phi i32 [ %595, %454 ], [ %418, %._crit_edge ]
  %711 = phi i32 [ %594, %454 ], [ %417, %._crit_edge ]
  %712 = phi i32 [ %593, %454 ], [ %416, %._crit_edge ]
  %713 = phi i32 [ %592, %454 ], [ %415, %._crit_edge ]
  %714 = phi i32 [ %591, %454 ], [ %414, %._crit_edge ]
  %715 = phi i32 [ %590, %454 ], [ %413, %._crit_edge ]
  %716 = phi i32 [ %589, %454 ], [ %412, %._crit_edge ]
  %717 = phi i32 [ %576, %454 ], [ %411, %._crit_edge ]
  %718 = phi i32 [ %575, %454 ], [ %410, %._crit_edge ]
  %719 = phi i32 [ %574, %454 ], [ %409, %._crit_edge ]
  %720 = phi i32 [ %573, %454 ], [ %408, %._crit_edge ]
  %721 = phi i32 [ %572, %454 ], [ %407, %._crit_edge ]
  %722 = phi i32 [ %571, %454 ], [ %406, %._crit_edge ]
  %723 = phi i32 [ %570, %454 ], [ %405, %._crit_edge ]
  %724 = phi i32 [ %569, %454 ], [ %404, %._crit_edge ]
  %725 = phi i32 [ %556, %454 ], [ %403, %._crit_edge ]
  %726 = phi i32 [ %555, %454 ], [ %402, %._crit_edge ]
  %727 = phi i32 [ %554, %454 ], [ %401, %._crit_edge ]
  %728 = phi i32 [ %553, %454 ], [ %400, %._crit_edge ]
  %729 = phi i32 [ %552, %454 ], [ %399, %._crit_edge ]
  %730 = phi i32 [ %551, %454 ], [ %398, %._crit_edge ]
  %731 = phi i32 [ %550, %454 ], [ %397, %._crit_edge ]
  %732 = phi i32 [ %549, %454 ], [ %396, %._crit_edge ]
  %733 = phi i32 [ %536, %454 ], [ %395, %._crit_edge ]
  %734 = phi i32 [ %535, %454 ], [ %394, %._crit_edge ]
  %735 = phi i32 [ %534, %454 ], [ %393, %._crit_edge ]
  %736 = phi i32 [ %533, %454 ], [ %392, %._crit_edge ]
  %737 = phi i32 [ %532, %454 ], [ %391, %._crit_edge ]
  %738 = phi i32 [ %531, %454 ], [ %390, %._crit_edge ]
  %739 = phi i32 [ %530, %454 ], [ %389, %._crit_edge ]
  %740 = phi i32 [ %529, %454 ], [ %388, %._crit_edge ]
  %741 = lshr i32 %24, 4
  %.lobit = and i32 %741, 1
  %742 = lshr exact i32 %35, 1
  %743 = or disjoint i32 %.lobit, %742
  %744 = or disjoint i32 %743, 46
  %745 = or disjoint i32 %34, %744
  %746 = or disjoint i32 %743, 44
  %747 = or disjoint i32 %34, %746
  %748 = or disjoint i32 %743, 42
  %749 = or disjoint i32 %34, %748
  %750 = or disjoint i32 %743, 40
  %751 = or disjoint i32 %34, %750
  %752 = or disjoint i32 %743, 38
  %753 = or disjoint i32 %34, %752
  %754 = or disjoint i32 %743, 36
  %755 = or disjoint i32 %34, %754
  %756 = or disjoint i32 %743, 34
  %757 = or disjoint i32 %34, %756
  %758 = or disjoint i32 %743, 32
  %759 = or disjoint i32 %34, %758
  %760 = or disjoint i32 %743, 14
  %761 = or disjoint i32 %34, %760
  %762 = or disjoint i32 %743, 12
  %763 = or disjoint i32 %34, %762
  %764 = or disjoint i32 %743, 10
  %765 = or disjoint i32 %34, %764
  %766 = or disjoint i32 %743, 8
  %767 = or disjoint i32 %34, %766
  %768 = or disjoint i32 %743, 6
  %769 = or disjoint i32 %34, %768
  %770 = or disjoint i32 %743, 4
  %771 = or disjoint i32 %34, %770
  %772 = or disjoint i32 %743, 2
  %773 = or disjoint i32 %34, %772
  %774 = or disjoint i32 %34, %743
  %775 = lshr exact i32 %29, 2
  %776 = or disjoint i32 %775, %28
  %777 = or disjoint i32 %776, 96
  %778 = or disjoint i32 %23, %777
  %779 = or disjoint i32 %776, 64
  %780 = or disjoint i32 %23, %779
  %781 = or disjoint i32 %776, 32
  %782 = or disjoint i32 %23, %781
  %783 = or disjoint i32 %23, %776
  %784 = mul i32 %23, %4
  %785 = mul i32 %4, %776
  %786 = mul i32 %4, %781
  %787 = mul i32 %4, %779
  %788 = mul i32 %4, %777
  %789 = add i32 %784, %34
  %790 = add i32 %789, %785
  %791 = add i32 %790, %743
  %792 = add i32 %790, %772
  %793 = add i32 %790, %770
  %794 = add i32 %790, %768
  %795 = add i32 %790, %766
  %796 = add i32 %790, %764
  %797 = add i32 %790, %762
  %798 = add i32 %790, %760
  %799 = add i32 %790, %758
  %800 = add i32 %790, %756
  %801 = add i32 %790, %754
  %802 = add i32 %790, %752
  %803 = add i32 %790, %750
  %804 = add i32 %790, %748
  %805 = add i32 %790, %746
  %806 = add i32 %790, %744
  %807 = add i32 %789, %786
  %808 = add i32 %807, %743
  %809 = add i32 %807, %772
  %810 = add i32 %807, %770
  %811 = add i32 %807, %768
  %812 = add i32 %807, %766
  %813 = add i32 %807, %764
  %814 = add i32 %807, %762
  %815 = add i32 %807, %760
  %816 = add i32 %807, %758
  %817 = add i32 %807, %756
  %818 = add i32 %807, %754
  %819 = add i32 %807, %752
  %820 = add i32 %807, %750
  %821 = add i32 %807, %748
  %822 = add i32 %807, %746
  %823 = add i32 %807, %744
  %824 = add i32 %789, %787
  %825 = add i32 %824, %743
  %826 = add i32 %824, %772
  %827 = add i32 %824, %770
  %828 = add i32 %824, %768
  %829 = add i32 %824, %766
  %830 = add i32 %824, %764
  %831 = add i32 %824, %762
  %832 = add i32 %824, %760
  %833 = add i32 %824, %758
  %834 = add i32 %824, %756
  %835 = add i32 %824, %754
  %836 = add i32 %824, %752
  %837 = add i32 %824, %750
  %838 = add i32 %824, %748
  %839 = add i32 %824, %746
  %840 = add i32 %824, %744
  %841 = add i32 %789, %788
  %842 = add i32 %841, %743
  %843 = add i32 %841, %772
  %844 = add i32 %841, %770
  %845 = add i32 %841, %768
  %846 = add i32 %841, %766
  %847 = add i32 %841, %764
  %848 = add i32 %841, %762
  %849 = add i32 %841, %760
  %850 = add i32 %841, %758
  %851 = add i32 %841, %756
  %852 = add i32 %841, %754
  %853 = add i32 %841, %752
  %854 = add i32 %841, %750
  %855 = add i32 %841, %748
  %856 = add i32 %841, %746
  %857 = add i32 %841, %744
  %858 = icmp slt i32 %783, %3
  %859 = icmp slt i32 %782, %3
  %860 = icmp slt i32 %780, %3
  %861 = icmp slt i32 %778, %3
  %862 = icmp slt i32 %774, %4
  %863 = icmp slt i32 %773, %4
  %864 = icmp slt i32 %771, %4
  %865 = icmp slt i32 %769, %4
  %866 = icmp slt i32 %767, %4
  %867 = icmp slt i32 %765, %4
  %868 = icmp slt i32 %763, %4
  %869 = icmp slt i32 %761, %4
  %870 = icmp slt i32 %759, %4
  %871 = icmp slt i32 %757, %4
  %872 = icmp slt i32 %755, %4
  %873 = icmp slt i32 %753, %4
  %874 = icmp slt i32 %751, %4
  %875 = icmp slt i32 %749, %4
  %876 = icmp slt i32 %747, %4
  %877 = icmp slt i32 %745, %4
  %878 = and i1 %858, %862
  %879 = and i1 %858, %863
  %880 = and i1 %858, %864
  %881 = and i1 %858, %865
  %882 = and i1 %858, %866
  %883 = and i1 %858, %867
  %884 = and i1 %858, %868
  %885 = and i1 %858, %869
  %886 = and i1 %858, %870
  %887 = and i1 %858, %871
  %888 = and i1 %858, %872
  %889 = and i1 %858, %873
  %890 = and i1 %858, %874
  %891 = and i1 %858, %875
  %892 = and i1 %858, %876
  %893 = and i1 %858, %877
  %894 = and i1 %859, %862
  %895 = and i1 %859, %863
  %896 = and i1 %859, %864
  %897 = and i1 %859, %865
  %898 = and i1 %859, %866
  %899 = and i1 %859, %867
  %900 = and i1 %859, %868
  %901 = and i1 %859, %869
  %902 = and i1 %859, %870
  %903 = and i1 %859, %871
  %904 = and i1 %859, %872
  %905 = and i1 %859, %873
  %906 = and i1 %859, %874
  %907 = and i1 %859, %875
  %908 = and i1 %859, %876
  %909 = and i1 %859, %877
  %910 = and i1 %860, %862
  %911 = and i1 %860, %863
  %912 = and i1 %860, %864
  %913 = and i1 %860, %865
  %914 = and i1 %860, %866
  %915 = and i1 %860, %867
  %916 = and i1 %860, %868
  %917 = and i1 %860, %869
  %918 = and i1 %860, %870
  %919 = and i1 %860, %871
  %920 = and i1 %860, %872
  %921 = and i1 %860, %873
  %922 = and i1 %860, %874
  %923 = and i1 %860, %875
  %924 = and i1 %860, %876
  %925 = and i1 %860, %877
  %926 = and i1 %861, %862
  %927 = and i1 %861, %863
  %928 = and i1 %861, %864
  %929 = and i1 %861, %865
  %930 = and i1 %861, %866
  %931 = and i1 %861, %867
  %932 = and i1 %861, %868
  %933 = and i1 %861, %869
  %934 = and i1 %861, %870
  %935 = and i1 %861, %871
  %936 = and i1 %861, %872
  %937 = and i1 %861, %873
  %938 = and i1 %861, %874
  %939 = and i1 %861, %875
  %940 = and i1 %861, %876
  %941 = and i1 %861, %877
  %942 = tail call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %2, i16 0, i64 2147483646, i32 822243328)
  %943 = shl i32 %791, 2
  %944 = select i1 %878, i32 %943, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %740, ptr addrspace(8) %942, i32 %944, i32 0, i32 0)
  %945 = shl i32 %792, 2
  %946 = select i1 %879, i32 %945, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %739, ptr addrspace(8) %942, i32 %946, i32 0, i32 0)
  %947 = shl i32 %793, 2
  %948 = select i1 %880, i32 %947, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %738, ptr addrspace(8) %942, i32 %948, i32 0, i32 0)
  %949 = shl i32 %794, 2
  %950 = select i1 %881, i32 %949, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %737, ptr addrspace(8) %942, i32 %950, i32 0, i32 0)
  %951 = shl i32 %795, 2
  %952 = select i1 %882, i32 %951, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %736, ptr addrspace(8) %942, i32 %952, i32 0, i32 0)
  %953 = shl i32 %796, 2
  %954 = select i1 %883, i32 %953, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %735, ptr addrspace(8) %942, i32 %954, i32 0, i32 0)
  %955 = shl i32 %797, 2
  %956 = select i1 %884, i32 %955, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %734, ptr addrspace(8) %942, i32 %956, i32 0, i32 0)
  %957 = shl i32 %798, 2
  %958 = select i1 %885, i32 %957, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %733, ptr addrspace(8) %942, i32 %958, i32 0, i32 0)
  %959 = shl i32 %799, 2
  %960 = select i1 %886, i32 %959, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %732, ptr addrspace(8) %942, i32 %960, i32 0, i32 0)
  %961 = shl i32 %800, 2
  %962 = select i1 %887, i32 %961, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %731, ptr addrspace(8) %942, i32 %962, i32 0, i32 0)
  %963 = shl i32 %801, 2
  %964 = select i1 %888, i32 %963, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %730, ptr addrspace(8) %942, i32 %964, i32 0, i32 0)
  %965 = shl i32 %802, 2
  %966 = select i1 %889, i32 %965, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %729, ptr addrspace(8) %942, i32 %966, i32 0, i32 0)
  %967 = shl i32 %803, 2
  %968 = select i1 %890, i32 %967, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %728, ptr addrspace(8) %942, i32 %968, i32 0, i32 0)
  %969 = shl i32 %804, 2
  %970 = select i1 %891, i32 %969, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %727, ptr addrspace(8) %942, i32 %970, i32 0, i32 0)
  %971 = shl i32 %805, 2
  %972 = select i1 %892, i32 %971, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %726, ptr addrspace(8) %942, i32 %972, i32 0, i32 0)
  %973 = shl i32 %806, 2
  %974 = select i1 %893, i32 %973, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %725, ptr addrspace(8) %942, i32 %974, i32 0, i32 0)
  %975 = shl i32 %808, 2
  %976 = select i1 %894, i32 %975, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %724, ptr addrspace(8) %942, i32 %976, i32 0, i32 0)
  %977 = shl i32 %809, 2
  %978 = select i1 %895, i32 %977, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %723, ptr addrspace(8) %942, i32 %978, i32 0, i32 0)
  %979 = shl i32 %810, 2
  %980 = select i1 %896, i32 %979, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %722, ptr addrspace(8) %942, i32 %980, i32 0, i32 0)
  %981 = shl i32 %811, 2
  %982 = select i1 %897, i32 %981, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %721, ptr addrspace(8) %942, i32 %982, i32 0, i32 0)
  %983 = shl i32 %812, 2
  %984 = select i1 %898, i32 %983, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %720, ptr addrspace(8) %942, i32 %984, i32 0, i32 0)
  %985 = shl i32 %813, 2
  %986 = select i1 %899, i32 %985, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %719, ptr addrspace(8) %942, i32 %986, i32 0, i32 0)
  %987 = shl i32 %814, 2
  %988 = select i1 %900, i32 %987, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %718, ptr addrspace(8) %942, i32 %988, i32 0, i32 0)
  %989 = shl i32 %815, 2
  %990 = select i1 %901, i32 %989, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %717, ptr addrspace(8) %942, i32 %990, i32 0, i32 0)
  %991 = shl i32 %816, 2
  %992 = select i1 %902, i32 %991, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %716, ptr addrspace(8) %942, i32 %992, i32 0, i32 0)
  %993 = shl i32 %817, 2
  %994 = select i1 %903, i32 %993, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %715, ptr addrspace(8) %942, i32 %994, i32 0, i32 0)
  %995 = shl i32 %818, 2
  %996 = select i1 %904, i32 %995, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %714, ptr addrspace(8) %942, i32 %996, i32 0, i32 0)
  %997 = shl i32 %819, 2
  %998 = select i1 %905, i32 %997, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %713, ptr addrspace(8) %942, i32 %998, i32 0, i32 0)
  %999 = shl i32 %820, 2
  %1000 = select i1 %906, i32 %999, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %712, ptr addrspace(8) %942, i32 %1000, i32 0, i32 0)
  %1001 = shl i32 %821, 2
  %1002 = select i1 %907, i32 %1001, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %711, ptr addrspace(8) %942, i32 %1002, i32 0, i32 0)
  %1003 = shl i32 %822, 2
  %1004 = select i1 %908, i32 %1003, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %710, ptr addrspace(8) %942, i32 %1004, i32 0, i32 0)
  %1005 = shl i32 %823, 2
  %1006 = select i1 %909, i32 %1005, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %709, ptr addrspace(8) %942, i32 %1006, i32 0, i32 0)
  %1007 = shl i32 %825, 2
  %1008 = select i1 %910, i32 %1007, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %708, ptr addrspace(8) %942, i32 %1008, i32 0, i32 0)
  %1009 = shl i32 %826, 2
  %1010 = select i1 %911, i32 %1009, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %707, ptr addrspace(8) %942, i32 %1010, i32 0, i32 0)
  %1011 = shl i32 %827, 2
  %1012 = select i1 %912, i32 %1011, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %706, ptr addrspace(8) %942, i32 %1012, i32 0, i32 0)
  %1013 = shl i32 %828, 2
  %1014 = select i1 %913, i32 %1013, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %705, ptr addrspace(8) %942, i32 %1014, i32 0, i32 0)
  %1015 = shl i32 %829, 2
  %1016 = select i1 %914, i32 %1015, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %704, ptr addrspace(8) %942, i32 %1016, i32 0, i32 0)
  %1017 = shl i32 %830, 2
  %1018 = select i1 %915, i32 %1017, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %703, ptr addrspace(8) %942, i32 %1018, i32 0, i32 0)
  %1019 = shl i32 %831, 2
  %1020 = select i1 %916, i32 %1019, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %702, ptr addrspace(8) %942, i32 %1020, i32 0, i32 0)
  %1021 = shl i32 %832, 2
  %1022 = select i1 %917, i32 %1021, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %701, ptr addrspace(8) %942, i32 %1022, i32 0, i32 0)
  %1023 = shl i32 %833, 2
  %1024 = select i1 %918, i32 %1023, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %700, ptr addrspace(8) %942, i32 %1024, i32 0, i32 0)
  %1025 = shl i32 %834, 2
  %1026 = select i1 %919, i32 %1025, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %699, ptr addrspace(8) %942, i32 %1026, i32 0, i32 0)
  %1027 = shl i32 %835, 2
  %1028 = select i1 %920, i32 %1027, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %698, ptr addrspace(8) %942, i32 %1028, i32 0, i32 0)
  %1029 = shl i32 %836, 2
  %1030 = select i1 %921, i32 %1029, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %697, ptr addrspace(8) %942, i32 %1030, i32 0, i32 0)
  %1031 = shl i32 %837, 2
  %1032 = select i1 %922, i32 %1031, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %696, ptr addrspace(8) %942, i32 %1032, i32 0, i32 0)
  %1033 = shl i32 %838, 2
  %1034 = select i1 %923, i32 %1033, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %695, ptr addrspace(8) %942, i32 %1034, i32 0, i32 0)
  %1035 = shl i32 %839, 2
  %1036 = select i1 %924, i32 %1035, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %694, ptr addrspace(8) %942, i32 %1036, i32 0, i32 0)
  %1037 = shl i32 %840, 2
  %1038 = select i1 %925, i32 %1037, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %693, ptr addrspace(8) %942, i32 %1038, i32 0, i32 0)
  %1039 = shl i32 %842, 2
  %1040 = select i1 %926, i32 %1039, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %692, ptr addrspace(8) %942, i32 %1040, i32 0, i32 0)
  %1041 = shl i32 %843, 2
  %1042 = select i1 %927, i32 %1041, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %691, ptr addrspace(8) %942, i32 %1042, i32 0, i32 0)
  %1043 = shl i32 %844, 2
  %1044 = select i1 %928, i32 %1043, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %690, ptr addrspace(8) %942, i32 %1044, i32 0, i32 0)
  %1045 = shl i32 %845, 2
  %1046 = select i1 %929, i32 %1045, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %689, ptr addrspace(8) %942, i32 %1046, i32 0, i32 0)
  %1047 = shl i32 %846, 2
  %1048 = select i1 %930, i32 %1047, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %688, ptr addrspace(8) %942, i32 %1048, i32 0, i32 0)
  %1049 = shl i32 %847, 2
  %1050 = select i1 %931, i32 %1049, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %687, ptr addrspace(8) %942, i32 %1050, i32 0, i32 0)
  %1051 = shl i32 %848, 2
  %1052 = select i1 %932, i32 %1051, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %686, ptr addrspace(8) %942, i32 %1052, i32 0, i32 0)
  %1053 = shl i32 %849, 2
  %1054 = select i1 %933, i32 %1053, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %685, ptr addrspace(8) %942, i32 %1054, i32 0, i32 0)
  %1055 = shl i32 %850, 2
  %1056 = select i1 %934, i32 %1055, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %684, ptr addrspace(8) %942, i32 %1056, i32 0, i32 0)
  %1057 = shl i32 %851, 2
  %1058 = select i1 %935, i32 %1057, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %683, ptr addrspace(8) %942, i32 %1058, i32 0, i32 0)
  %1059 = shl i32 %852, 2
  %1060 = select i1 %936, i32 %1059, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %682, ptr addrspace(8) %942, i32 %1060, i32 0, i32 0)
  %1061 = shl i32 %853, 2
  %1062 = select i1 %937, i32 %1061, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %681, ptr addrspace(8) %942, i32 %1062, i32 0, i32 0)
  %1063 = shl i32 %854, 2
  %1064 = select i1 %938, i32 %1063, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %680, ptr addrspace(8) %942, i32 %1064, i32 0, i32 0)
  %1065 = shl i32 %855, 2
  %1066 = select i1 %939, i32 %1065, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %679, ptr addrspace(8) %942, i32 %1066, i32 0, i32 0)
  %1067 = shl i32 %856, 2
  %1068 = select i1 %940, i32 %1067, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %678, ptr addrspace(8) %942, i32 %1068, i32 0, i32 0)
  %1069 = shl i32 %857, 2
  %1070 = select i1 %941, i32 %1069, i32 -2147483648
  tail call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %677, ptr addrspace(8) %942, i32 %1070, i32 0, i32 0)
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef i32 @llvm.amdgcn.workgroup.id.x() #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smin.i32(i32, i32) #2

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x() #1

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) readnone, i16, i64, i32) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: read)
declare <4 x i32> @llvm.amdgcn.raw.ptr.buffer.load.v4i32(ptr addrspace(8) readonly captures(none), i32, i32, i32 immarg) #3

; Function Attrs: convergent nocallback nofree nounwind willreturn
declare void @llvm.amdgcn.s.barrier() #4

; Function Attrs: convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none)
declare <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 immarg, <4 x i32>, i1 immarg, <4 x i32>, <8 x i32>, i1 immarg) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: write)
declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8) writeonly captures(none), i32, i32, i32 immarg) #6

attributes #0 = { nofree norecurse nounwind "amdgpu-agpr-alloc"="0" "amdgpu-flat-work-group-size"="1,128" "amdgpu-no-cluster-id-x" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" "amdgpu-no-completion-action" "amdgpu-no-default-queue" "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-flat-scratch-init" "amdgpu-no-heap-ptr" "amdgpu-no-hostcall-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-multigrid-sync-arg" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-x" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-workitem-id-x" "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z" "amdgpu-waves-per-eu"="0, 0" "denormal-fp-math-f32"="ieee" "uniform-work-group-size"="true" }
attributes #1 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: read) }
attributes #4 = { convergent nocallback nofree nounwind willreturn }
attributes #5 = { convergent nocallback nocreateundeforpoison nofree nounwind willreturn memory(none) }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(argmem: write) }

!llvm.module.flags = !{!0, !1}

!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !{i32 1, !"amdhsa_code_object_version", i32 500}
