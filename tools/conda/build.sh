# Run by rattler-build, in a copy of the sources.
set -eu

LDFLAGS="-fuse-ld=lld -Wl,-rpath,$PREFIX/lib:$PREFIX/lib/shmsim" PKG_CONFIG_LIBDIR=$PREFIX/lib/pkgconfig \
  cmake -B build -G Ninja -DSHMSIM_BUILD_TESTS=OFF -DCMAKE_PREFIX_PATH="$PREFIX" \
  -DCMAKE_C_COMPILER="$PREFIX/bin/clang" -DCMAKE_CXX_COMPILER="$PREFIX/bin/clang++"
cmake --build build --parallel "$CPU_COUNT" --target product
cmake --install build --prefix "$PREFIX" >/dev/null

# An environment holds one version of Protobuf, and PyTorch needs a later one. So this is private.
cp -P "$PREFIX"/lib/libprotobuf-lite.so.* "$PREFIX/lib/shmsim/"
sed '/^$/q' "$PREFIX/include/google/protobuf/message_lite.h" >"$PREFIX/lib/shmsim/protobuf-licence.txt"

for step in activate deactivate; do
  install -D -m 644 "tools/conda/$step.sh" "$PREFIX/etc/conda/$step.d/shmsim.sh"
done
for command in "$PREFIX"/lib/shmsim/cann/bin/*; do
  [ -e "$PREFIX/bin/${command##*/}" ] || ln -s "../${command#"$PREFIX"/}" "$PREFIX/bin/"
done
