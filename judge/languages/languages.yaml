# The built-in languages. docs/languages.md describes the keys.
c:
  title: C
  extensions: [.c]
  scanner: c
  build: >-
    gcc -O2 -std=gnu17 -pipe -DONLINE_JUDGE -o main {sources} -lm -pthread
    -Wformat -Wreturn-type -Wuninitialized -Wsequence-point
  run: "{build}/main"
  exception: &assertion >-
    (?m)^[^:\n]+: .+:\d+: .*?(?P<text>Assertion `.*' failed)\.$
  frame: &assertion_place >-
    ^[^:\n]+: (?P<file>[^:\n]+):(?P<line>\d+)
  # An array of size 0 is let pass. With no PIE, ASan starts whatever the kernel's randomisation.
  # As two shared libraries, they would not both heed log_path.
  debug_build: &sanitizers >-
    -DLOCAL -UNDEBUG -U_FORTIFY_SOURCE -Og -g1 -fno-omit-frame-pointer -no-pie
    -fsanitize=address,undefined -fno-sanitize=nonnull-attribute,object-size,pointer-overflow,alignment
    -static-libasan -static-libubsan
    -fno-sanitize-recover=all -fsanitize-recover=vla-bound
    -ftrivial-auto-var-init=pattern -D_GLIBCXX_ASSERTIONS
  debug_without: &unsanitizable -static -s
  debug_env: &sanitizer_options
    ASAN_OPTIONS: >-
      log_path=judge-sanitizer stack_trace_format=' #%n %S in %f' print_legend=0 detect_leaks=0
      handle_abort=1 handle_sigill=1 allocator_may_return_null=1 alloc_dealloc_mismatch=0
      new_delete_type_mismatch=0 detect_stack_use_after_return=0 quarantine_size_mb=32
      malloc_context_size=0
    UBSAN_OPTIONS: >-
      log_path=judge-sanitizer stack_trace_format=' #%n %S in %f' print_stacktrace=1
  debug_noise: &sanitizer_noise >-
    (?m)(?:Address|UndefinedBehavior)Sanitizer(?::DEADLYSIGNAL\n|: nested bug.*\n|\Z)|(?:^/|/usr/).*/c\+\+/.*: Assertion '.*' failed\.\n
  debug_time: 20
  debug_memory: 5
  similar_compilers: &gcc_family gcc|g\+\+|clang|^c[c+]
  install: apt install gcc
  profiler: native
  self_test: |
    #include <stdio.h>
    int main(void) { int a, b; return scanf("%d %d", &a, &b) < 2 || printf("%d\n", a + b) < 0; }

cpp: &cpp
  title: C++
  aliases: [c++]
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  scanner: c
  build: >-
    g++ -O2 -std=gnu++20 -pipe -DONLINE_JUDGE -o main {sources} -pthread
    -Wformat -Wreturn-type -Wuninitialized -Wsequence-point
  run: "{build}/main"
  precompile: bits/stdc++.h
  heap_full: (throwing an instance of '|uncaught exception of type )std::bad_alloc
  exception: *assertion
  frame: *assertion_place
  debug_build: *sanitizers
  debug_without: *unsanitizable
  debug_env: *sanitizer_options
  debug_noise: *sanitizer_noise
  debug_time: 20
  debug_memory: 5
  similar_compilers: *gcc_family
  install: apt install g++
  profiler: native
  self_test: |
    #include <iostream>
    int main() { int a, b; std::cin >> a >> b; std::cout << a + b << '\n'; }

cpp23:
  <<: *cpp
  title: C++23
  aliases: [c++23]
  dialect_of: cpp
  build: g++ -O2 -std=gnu++2b -pipe -DONLINE_JUDGE -o main {sources} -pthread

python: &python
  title: Python
  aliases: [python3, py]
  extensions: [.py, .py3, .ipynb]
  scanner: python
  build: >-
    python3 -S -I -W ignore -c "import sys;
    sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')" {main}
  run: python3 -B {build}/{main}
  locate: >-
    -c "import site, sys;
    print(sys.executable, sys.base_prefix + '/lib', site.getusersitepackages(), sep='\n')"
  env:
    PYTHONUTF8: 1
    PYTHONHASHSEED: 0
    PYTHONUSERBASE: "{home}/.local"
    PYPY_GC_NURSERY: 4MB # by default half the CPU's cache, which may be most of the limit
    PYPY_GC_MAX: "{heap_mib}MB"
    OPENBLAS_NUM_THREADS: 1
    OMP_NUM_THREADS: 1
  runtime_mib: 56
  readable: ["{prefix}/pyvenv.cfg", /etc/python3*, /etc/pypy3*]
  heap_full: (?m)^[\w.]*MemoryError(:.*)?$(?![\s\S]*^Traceback)
  crashed: Traceback \(most recent call last\)
  exception: >-
    (?m)(?:^  File ".*\n(?:(?:    |  \[Previous).*\n)*)+(?P<text>[^\W\d].*)
  frame: (?m)^  File "(?P<file>.*)", line (?P<line>\d+)
  innermost_last: true
  install: apt install python3
  profiler: cpython
  self_test: print(sum(map(int, input().split())))

pypy:
  <<: *python
  title: PyPy
  aliases: [pypy3, python3]
  build: >-
    pypy3 -S -I -W ignore -c "import sys;
    sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')" {main}
  run: pypy3 -B {build}/{main}
  install: apt install pypy3
  profiler: pypy

java:
  title: Java
  extensions: [.java]
  scanner: java
  classes: true
  build: javac -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -encoding UTF-8 -proc:none -d . {sources}
  run: >-
    {bin}/java -XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError
    -XX:+DisplayVMOutputToStderr -Xms{young_mib}m -Xmn{young_mib}m -Xmx{heap_mib}m -Xss{stack_kib}k
    -XX:-PrintWarnings -Xlog:disable -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true
    -XX:MaxJavaStackTraceDepth=100 -cp {build} {class}
  version: -version
  runtime_mib: 56
  readable: ["{prefix}/conf", "{prefix}/release", /etc/java*]
  heap_full: (Terminating due to|Exception in thread ".*"|Caused by:) java\.lang\.OutOfMemoryError
  crashed: Exception in thread
  exception: &jvm_exception >-
    (?m)(?:Exception in thread ".*?"|^Caused by:) (?:java\.\w+\.)?(?P<text>.*)(?:\n(?!Caused by:|Exception in thread).*)*
  frame: &jvm_frame (?m)^\tat [^/(\n]+\((?P<file>[^:\n]+):(?P<line>\d+)\)
  debug_run: -ea -DLOCAL=true
  profiler: jvm
  install: apt install default-jdk
  self_test: |
    class Main { public static void main(String[] args) {
      var in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }

javascript:
  title: JavaScript
  aliases: [js, node]
  extensions: [.js, .mjs, .cjs]
  scanner: javascript
  build: node --check {main}
  run: node --max-old-space-size={heap_mib} --max-semi-space-size=8 --stack-size={stack_kib} {build}/{main}
  locate: -p process.execPath
  runtime_mib: 88 # with the young generation
  env: {OPENSSL_CONF: /dev/null}
  heap_full: (?m)^FATAL ERROR:.*heap out of memory|^RangeError:.Array buffer allocation failed
  crashed: (?m)^Node\.js v\d
  exception: (?m)^.+:\d+\n.*\n[ \t]*\^*\n+(?:<ref \*1> )?(?P<text>.+)(?s:.*?)^Node\.js v\d
  frame: >-
    (?m)(?:^|^ +at (?:async )?|\()(?:file://)?(?P<file>(?!\s)[^(\n]+?):(?P<line>\d+)(?::\d+\)?(?: \{)?)?$
  install: apt install nodejs
  self_test: |
    const [a, b] = require("fs").readFileSync(0, "utf8").split(" ").map(Number);
    console.log(a + b);

go:
  title: Go
  extensions: [.go]
  scanner: go
  build: go build -tags ONLINE_JUDGE -o main {sources}
  run: "{build}/main"
  locate: env GOROOT
  version: version
  env: {GOCACHE: "{cache}", CGO_ENABLED: 0, GOTOOLCHAIN: local, GOMEMLIMIT: "{heap_mib}MiB"}
  readable: ["{prefix}/pkg", "{prefix}/src", "{prefix}/go.env", "{prefix}/VERSION"]
  heap_full: "(?m)^(fatal error: )?runtime: out of memory"
  crashed: (?m)^goroutine \d+ \[
  exception: >-
    (?m)(?:panic|^fatal error): (?:runtime error: )?(?P<text>.*)(?s:.*)
  frame: (?m)^\t(?P<file>.+\.go):(?P<line>\d+)
  debug_build: -tags ONLINE_JUDGE,LOCAL
  install: apt install golang-go
  self_test: |
    package main
    import "fmt"
    func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }

rust:
  title: Rust
  extensions: [.rs]
  scanner: rust
  build: rustc -O --edition 2021 --cfg ONLINE_JUDGE --crate-name main -o main {main}
  run: "{build}/main"
  locate: --print sysroot
  heap_full: (?m)^memory allocation of \d+ bytes failed
  exception: >-
    (?m)thread '.*?' (?:\(\d+\) )?(?:panicked at (?:'(?P<text>.*)', .*|.*\n(?P<text_below>.*))|has (?P<text_stack>overflowed its stack))(?s:.*)
  frame: (?m)(?:panicked at (?:'.*', )?|^ +at )(?P<file>.+?):(?P<line>\d+):\d+
  debug_build: --cfg LOCAL -C overflow-checks=on -C debug-assertions=on -C debuginfo=1
  debug_env: {RUST_BACKTRACE: 1}
  debug_noise: (?m)^stack backtrace:\n(?:(?:\s+\d+:|\s+at ).*\n)*(?:note:.Some details.*\n|.*\Z)?
  debug_time: 3
  debug_memory: 2
  install: apt install rustc
  self_test: |
    fn main() {
      let mut line = String::new();
      std::io::stdin().read_line(&mut line).unwrap();
      println!("{}", line.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum::<i32>());
    }

kotlin:
  title: Kotlin
  aliases: [kt]
  extensions: [.kt]
  scanner: kotlin
  build: >-
    kotlinc -J-Xmx1g -J-Xss64m -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData
    -J-XX:-PrintWarnings -Djava.io.tmpdir=. -Dfile.encoding=UTF-8 -d . {sources}
  run: >-
    {runtime} -XX:+UseSerialGC -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError
    -XX:+DisplayVMOutputToStderr -Xms{young_mib}m -Xmn{young_mib}m -Xmx{heap_mib}m -Xss{stack_kib}k
    -XX:-PrintWarnings -Xlog:disable -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true
    -XX:MaxJavaStackTraceDepth=100
    -cp {build}:{bin}/../lib/kotlin-stdlib.jar:{bin}/../lib/kotlin-stdlib-jdk7.jar:{bin}/../lib/kotlin-stdlib-jdk8.jar
    {class}
  runtime: java
  env: {JAVACMD: "{runtime}"}
  version: -J-XX:-PrintWarnings -version
  runtime_mib: 56
  readable: ["{prefix}/build.txt", "{prefix}/conf", "{prefix}/release", /etc/java*]
  heap_full: (Terminating due to|Exception in thread ".*"|Caused by:) java\.lang\.OutOfMemoryError
  crashed: Exception in thread
  exception: *jvm_exception
  frame: *jvm_frame
  debug_run: -ea -DLOCAL=true
  profiler: jvm
  install: apt install kotlin
  self_test: |
    fun main() = println(readLine()!!.split(" ").map { it.toInt() }.sum())

csharp:
  title: C#
  aliases: [c#, cs]
  extensions: [.cs]
  scanner: csharp
  build: mcs -optimize+ -unsafe -langversion:latest -codepage:utf8 -d:ONLINE_JUDGE -r:System.Numerics -out:main.exe {sources}
  run: mono {build}/main.exe
  env:
    MONO_GC_PARAMS: major=marksweep,soft-heap-limit={heap_mib}m # a hard limit makes it abort
    MONO_DEBUG: no-gdb-backtrace
    MONO_LOG_DEST: /dev/null # its warnings would go to standard output
    MONO_DISABLE_SHARED_AREA: 1
  runtime_mib: 56
  readable: ["{prefix}/etc/mono", /etc/mono]
  heap_full: (?m)^\[ERROR\] FATAL UNHANDLED EXCEPTION:.*System\.OutOfMemoryException
  crashed: (?m)^Unhandled Exception:|^\[ERROR\] FATAL UNHANDLED EXCEPTION
  exception: >-
    (?m)^(?:Unhandled Exception:\n|\[ERROR\] FATAL UNHANDLED EXCEPTION: )(?:System\.)?(?P<text>.*)(?s:.*)
  frame: (?m)\] in (?P<file>.+):(?P<line>\d+) *$
  debug_build: -d:LOCAL -d:DEBUG -debug -checked+
  debug_run: --debug -O=-inline
  debug_time: 3
  install: apt install mono-mcs libmono-system-numerics4.0-cil
  self_test: |
    using System; using System.Linq;
    class Sum { static void Main() { Console.WriteLine(Console.ReadLine().Split().Sum(int.Parse)); } }

haskell:
  title: Haskell
  aliases: [hs]
  extensions: [.hs]
  scanner: haskell
  build: ghc -O2 -v0 -rtsopts -tmpdir . -DONLINE_JUDGE -o main {main}
  # -M counts an array twice, so it is ten times the limit. It is there for -c, which stops the
  # collector from copying the heap once that takes 30% of the limit.
  run: "{build}/main +RTS -A8m -F1.5 -M{memory_mib}0m -c3 -RTS"
  readable: [/var/lib/ghc]
  heap_full: "(?m)^main: (Heap exhausted|[Oo]ut of memory)"
  exception: >-
    (?m)^main: (?:Uncaught exception .*\n\n)?(?P<text>.*)(?s:.*)
  frame: >-
    (?m)(?:called at |^main: |^)(?P<file>[^:\s]+\.hs):\(?(?P<line>\d+)
  debug_build: -DLOCAL -fno-ignore-asserts
  install: apt install ghc
  self_test: main = getLine >>= print . sum . map read . words

ruby:
  title: Ruby
  aliases: [rb]
  extensions: [.rb]
  scanner: ruby
  build: ruby --disable-gems -c {main}
  run: ruby {build}/{main}
  locate: --disable-gems -rrbconfig -e "puts RbConfig.ruby"
  env: {RUBY_THREAD_VM_STACK_SIZE: "{stack_kib}000"}
  readable: [/var/lib/gems]
  chatter: Syntax OK
  heap_full: failed to allocate memory \(NoMemoryError\)|\[FATAL\] failed to allocate memory
  crashed: (?m)^\S.*:\d+:in [`'].*\([A-Z][\w:]*\)$
  exception: >-
    (?m)^\S.*?:\d+:in [`'].*?': (?P<text>.*\([A-Z][\w:]*\)|unhandled exception)$(?s:.*)
  frame: (?m)^(?:\tfrom )?(?P<file>.+?):(?P<line>\d+):in\s
  install: apt install ruby
  self_test: puts gets.split.sum(&:to_i)

php:
  title: PHP
  extensions: [.php]
  scanner: php
  build: php -d display_errors=stderr -d log_errors=0 -d short_open_tag=1 -l {main}
  run: php -d display_errors=stderr -d log_errors=0 -d short_open_tag=1 -d memory_limit=-1 -f {build}/{main} --
  readable: ["{prefix}/etc/php*", /etc/php*]
  chatter: No syntax errors detected in .*
  heap_full: "(?m)^Fatal error: (Out of memory|Allowed memory size of)|^mmap\\(\\) failed.*\\nOut of memory$"
  crashed: "(?m)^Fatal error: "
  exception: >-
    (?m)^(?:Fatal error: (?:Uncaught )?|Next )(?P<text>(?s:.{0,500}?)) in \S.*\d$(?:\n(?:#|Stack).*)*
  frame: (?m)^(?:.* in |#\d+ )(?P<file>.+?)(?::| on line |\()(?P<line>\d+)(?:$|\):)
  debug_run: -d zend.assertions=1 -d assert.exception=1
  install: apt install php-cli
  self_test: <?php fscanf(STDIN, "%d %d", $a, $b); echo $a + $b, "\n";

pascal:
  title: Pascal
  aliases: [pas, fpc]
  extensions: [.pas, .pp, .dpr]
  scanner: pascal
  build: fpc -O2 -Mdelphi -Sgic -XS -l- -v0ew -dONLINE_JUDGE -FE. -omain {main}
  run: "{build}/main"
  version: -iV
  readable: ["{prefix}/etc/fpc.cfg", /etc/fpc*]
  heap_full: "(?m)^(Runtime error 203 at|EOutOfMemory: )"
  crashed: (?m)^(Runtime error \d+|An unhandled exception occurred) at \$
  exception: (?m)^(?:(?P<text>Runtime error \d+) at \$.*|An unhandled exception occurred at \$.*\n(?P<text_below>.*))(?s:.*)
  frame: (?m)line (?P<line>\d+) of (?P<file>.+)$
  debug_build: -dLOCAL -O- -gl -Cr -Co -Sa
  debug_time: 5
  install: apt install fp-compiler
  self_test: "var a, b: integer; begin readln(a, b); writeln(a + b) end."

# A Kattis validator with `build` and `run` scripts. Every file of a build is made executable.
scripts:
  title: build and run scripts
  install: apt install bash
  build: bash -c "chmod() { :; }; if [ -f build ]; then . ./build; fi"
  run: "{build}/run"
