; wrong value: the result in lane 31: the code gives -24310319237944892 (0xffa9a1e4b97229c4), but the IR gives -24310314942977596 (0xffa9a1e5b97229c4)
; found by: minigcn-fuzz --seed 3 --count 1 --plant=lost-carry
; reproduce with: minigcn-run --cases --plant lost-carry findings/seed-3.ll
; CASE: <1.4581746273238871,-0.07149069347247297>; exec 0x80000000; seed 1987207476; open -> -24310314942977596; nothing else
define i64 @f(<2 x double> inreg %0) {
1:
  %2 = bitcast <2 x double> %0 to <2 x i64>
  %3 = call i64 @llvm.vector.reduce.add(<2 x i64> %2)
  ret i64 %3
}
