# The built-in languages. docs/languages.md describes the keys.
c:
  title: C
  extensions: [.c]
  scanner: c
  build: >-
    gcc -O2 -std=gnu17 -pipe -DONLINE_JUDGE -o main {sources} -lm -pthread
    -Wformat -Wreturn-type -Wuninitialized -Wsequence-point
  run: "{build}/main"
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
    -cp {build} {class}
  version: -version
  runtime_mib: 56
  readable: ["{prefix}/conf", "{prefix}/release", /etc/java*]
  heap_full: (Terminating due to|Exception in thread ".*"|Caused by:) java\.lang\.OutOfMemoryError
  crashed: Exception in thread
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
    -cp {build}:{bin}/../lib/kotlin-stdlib.jar:{bin}/../lib/kotlin-stdlib-jdk7.jar:{bin}/../lib/kotlin-stdlib-jdk8.jar
    {class}
  runtime: java
  env: {JAVACMD: "{runtime}"}
  version: -J-XX:-PrintWarnings -version
  runtime_mib: 56
  readable: ["{prefix}/build.txt", "{prefix}/conf", "{prefix}/release", /etc/java*]
  heap_full: (Terminating due to|Exception in thread ".*"|Caused by:) java\.lang\.OutOfMemoryError
  crashed: Exception in thread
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
  install: apt install fp-compiler
  self_test: "var a, b: integer; begin readln(a, b); writeln(a + b) end."

# A Kattis validator with `build` and `run` scripts. Every file of a build is made executable.
scripts:
  title: build and run scripts
  install: apt install bash
  build: bash -c "chmod() { :; }; if [ -f build ]; then . ./build; fi"
  run: "{build}/run"
