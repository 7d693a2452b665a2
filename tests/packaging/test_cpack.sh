#!/usr/bin/env bash
# The tarball and the .deb, each unpacked where no one planned.
source "$(dirname "$0")/support.sh"

exits 0 cpack --config "$prefix/CPackConfig.cmake" -G TGZ -B packages
mkdir "from tar"
tar -xf packages/warpwright-*.tar.gz -C "from tar" --strip-components 1
use_prefix "$work/from tar"
tool_works
app_works "Unix Makefiles"

command -v dpkg-shlibdeps >/dev/null || skip "the tarball works, but a .deb needs dpkg-dev"
exits 0 cpack --config "$prefix/CPackConfig.cmake" -G DEB -B packages
exits 0 dpkg-deb --field packages/warpwright_*.deb
prints "Package: warpwright"
prints "libc6"
dpkg-deb --extract packages/warpwright_*.deb "from deb"
use_prefix "$work/from deb/usr"
tool_works
app_works "Unix Makefiles"
