AC_INIT([motiond], [0.1.0])
AC_CONFIG_SRCDIR([daemon/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_SUBST([ARFLAGS], [cr])
AC_PROG_RANLIB
AC_PROG_MKDIR_P
AC_PROG_SED

PKG_PROG_PKG_CONFIG
PKG_CHECK_MODULES([LIBRARY], [expat libprotobuf-c])
PKG_CHECK_MODULES([DAEMON],
  [libmicrohttpd >= 0.9.75 libuv >= 1.44 jansson >= 2.14 sqlite3 >= 3.40 libsodium inih
   yaml-0.1 gnutls libsystemd])
AC_CHECK_LIB([csv], [csv_parse], [], [AC_MSG_ERROR([libcsv is needed (Debian: libcsv-dev)])])
PKG_CHECK_MODULES([TESTS], [cmocka libcurl], [have_tests=yes], [have_tests=no])
AM_CONDITIONAL([HAVE_TEST_LIBRARIES], [test "$have_tests" = yes])

AC_ARG_VAR([PROTOC_C], [the protobuf-c compiler])
AC_CHECK_PROGS([PROTOC_C], [protoc-c])
AS_IF([test -z "$PROTOC_C"], [AC_MSG_ERROR([protoc-c is needed (Debian: protobuf-c-compiler)])])

AC_ARG_VAR([ONNX_PROTO_DIR], [the folder that holds onnx.proto])
: "${ONNX_PROTO_DIR:=/usr/include/onnx}"
AS_IF([test ! -r "$ONNX_PROTO_DIR/onnx.proto"],
  [AC_MSG_ERROR([onnx.proto is not in $ONNX_PROTO_DIR (Debian: libonnx-dev); set ONNX_PROTO_DIR])])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers=KIND],
    [address (with UBSan), thread, or fuzzer (address, and libFuzzer; needs clang)])])
address="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
AS_CASE([${enable_sanitizers:-no}],
  [no], [],
  [yes|address], [SANITIZER_FLAGS=$address],
  [thread], [SANITIZER_FLAGS=-fsanitize=thread],
  [fuzzer], [SANITIZER_FLAGS="$address -fsanitize=fuzzer-no-link"],
  [AC_MSG_ERROR([--enable-sanitizers takes address, thread or fuzzer])])
AC_SUBST([SANITIZER_FLAGS])

AC_CONFIG_FILES([Makefile motiond.pc:lib/public/motiond.pc.in])
AC_OUTPUT
