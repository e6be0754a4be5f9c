#!/usr/bin/env bash
# Gives JMH's perfasm profiler what it needs on x86-64 Ubuntu or Debian: perf,
# and a disassembler for HotSpot. No JDK is changed.
#
# usage: setup-perfasm.sh [DIRECTORY]
#
# The disassembler goes into DIRECTORY, which must be on LD_LIBRARY_PATH when JMH
# runs. In GitHub Actions the script arranges that for the later steps. Elsewhere:
#
#   eval "$(examples/setup-perfasm.sh)"
set -euo pipefail

fail() {
  echo "setup-perfasm.sh: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_install() {
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-upgrade --no-install-recommends "$@"
}

perf_samples() {
  perf record --quiet --event cpu-clock --output "$scratch/perf.data" true 2>/dev/null
}

perf_runs() { "${1:-perf}" --version >/dev/null 2>&1; }

# Ubuntu's perf is a wrapper that looks for the running kernel's own build. Some
# kernels' packages have none, but that of any other kernel samples as well.
link_any_perf() {
  local candidate
  for candidate in /usr/lib/linux-tools/*/perf /usr/lib/linux-tools-*/perf; do
    if perf_runs "$candidate"; then
      as_root ln -sf "$candidate" /usr/local/bin/perf
      hash -r
      return
    fi
  done
}

set_up_perf() {
  local package packages=(linux-perf)
  if grep -qx 'ID=ubuntu' /etc/os-release; then
    packages=("linux-tools-$(uname -r)" linux-perf linux-tools-generic)
  fi
  for package in "${packages[@]}"; do
    perf_runs && break
    apt_install "$package" || continue
    perf_runs || link_any_perf
  done
  perf_runs || fail "none of these packages has a perf that runs: ${packages[*]}. Install perf yourself, then run this again."
  perf_samples && return
  echo "Setting kernel.perf_event_paranoid to 1 until the next boot, so that perf may sample."
  echo 1 | as_root tee /proc/sys/kernel/perf_event_paranoid >/dev/null || true
  perf_samples || fail "perf cannot sample here. A container needs --cap-add PERFMON."
}

# No JDK ships hsdis, the plug-in that HotSpot disassembles with, so this builds
# one on binutils. Debian's libhsdis0-fcml is no use: current JDKs cannot call it,
# and through an adapter it is so slow that it fills the profile.
set_up_disassembler() {
  apt_install gcc libc6-dev binutils-dev
  local styled=0 # binutils 2.39 added a second way to print
  if grep -q fprintf_styled_ftype /usr/include/dis-asm.h; then styled=1; fi
  gcc -O -shared -fPIC -DSTYLED=$styled -o "$directory/hsdis-amd64.so" -x c - -lopcodes <<'C'
#define PACKAGE "hsdis"
#include <dis-asm.h>
#include <stdarg.h>
#include <string.h>

/* HotSpot's callbacks: it hears of each instruction and address, and takes the text. */
struct hotspot {
  void *(*tell)(void *, const char *, void *);
  void *events;
  fprintf_ftype print;
  void *output;
};

static int print(void *to, const char *format, va_list values) {
  struct hotspot *vm = to;
  char text[256];
  vsnprintf(text, sizeof text, format, values);
  return vm->print(vm->output, "%s", text);
}

static int print_plain(void *to, const char *format, ...) {
  va_list values;
  va_start(values, format);
  int length = print(to, format, values);
  va_end(values);
  return length;
}

#if STYLED
static int print_styled(void *to, enum disassembler_style style, const char *format, ...) {
  va_list values;
  va_start(values, format);
  int length = print(to, format, values);
  va_end(values);
  return length;
}
#endif

static void print_address(bfd_vma address, disassemble_info *info) {
  struct hotspot *vm = info->stream;
  if (!vm->tell(vm->events, "addr/", (void *)address)) generic_print_address(address, info);
}

void *decode_instructions_virtual(bfd_vma at, bfd_vma end, bfd_byte *code, size_t length,
                                  void *(*tell)(void *, const char *, void *), void *events,
                                  fprintf_ftype write, void *output, const char *options, int newline) {
  struct hotspot vm = {tell, events, write, output};
  disassemble_info info;
#if STYLED
  init_disassemble_info(&info, &vm, print_plain, print_styled);
#else
  init_disassemble_info(&info, &vm, print_plain);
#endif
  info.arch = bfd_arch_i386;
  info.mach = options && strstr(options, "intel") ? bfd_mach_x86_64_intel_syntax : bfd_mach_x86_64;
  info.buffer = code;
  info.buffer_vma = at;
  info.buffer_length = length;
  info.print_address_func = print_address;
  disassembler_ftype decode = disassembler(info.arch, 0, info.mach, NULL);
  while (at < end) {
    tell(events, "insn", (void *)at);
    int size = decode(at, &info);
    if (size <= 0) break;
    at += size;
    tell(events, "/insn", (void *)at);
    if (newline) write(output, "\n");
  }
  return (void *)at;
}
C
}

[[ $(uname -sm) == "Linux x86_64" ]] || fail "this is for Linux on x86-64 only."
command -v apt-get >/dev/null || fail "this needs apt-get, as on Ubuntu or Debian."

directory=$(realpath -m "${1:-${RUNNER_TEMP:-${XDG_CACHE_HOME:-$HOME/.cache}}/hsdis}")
mkdir -p "$directory"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Standard output is kept for the line that the caller evaluates.
{
  as_root apt-get update -qq
  set_up_perf
  set_up_disassembler
} >&2

library_path=$directory${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
if [[ -n ${GITHUB_ENV:-} ]]; then
  echo "LD_LIBRARY_PATH=$library_path" >>"$GITHUB_ENV"
fi
printf 'export LD_LIBRARY_PATH=%q\n' "$library_path"
