"""One program in each language, written as contestants write, that does what its input says."""

import pytest
from programs import needs

from judge.languages.table import Languages

DEEDS = {
    "1": ("library", "AC"),
    "2": ("recursion", "AC"),
    "3": ("garbage", "AC"),
    "4": ("hoard", "MLE"),
    "5": ("huge", "MLE"),
    "6": ("endless", "MLE"),
    "7": ("exception", "RE"),
    "8": ("fault", "RE"),
}
KOTLIN = {
    "1 my-sol.kt": """@file:JvmName("Answer")
package round.one
import java.util.TreeMap
fun down(n: Int): Int = if (n == 0) 0 else down(n - 1) + 1
fun main() {
    when (readLine()!!.toInt()) {
        1 -> println(TreeMap(mapOf(1 to five())).values.stream().toArray()[0])
        2 -> println(down(1000000) / 200000)
        3 -> { val a = arrayOfNulls<IntArray>(999); for (i in 0..99999) a[i % 999] = IntArray(2000); println(5) }
        4 -> println(List(600) { ByteArray(1 shl 20) }.size)
        5 -> println(LongArray(2000000000).size)
        6 -> println(down(-1))
        7 -> "x".toInt() // HERE
        8 -> println(IntArray(1)[5])
        9 -> selfTest()
    }
}""",
    "lib/five.kt": "package round.one\nfun five() = 5",
    "lib/sum.kt": "package round.one\n"
    + Languages()["kotlin"].self_test.replace("main(", "selfTest("),
}
CSHARP = {
    "Program.cs": """using System; using System.Linq; using System.Numerics; using System.Threading;
using System.Collections.Generic;
namespace Round { class Program {
  static int Down(int n) => n == 0 ? 0 : Down(n - 1) + 1;
  static void Main() {
    switch (int.Parse(Console.ReadLine())) {
      case 1:
        var (a, b) = (BigInteger.Pow(10, 30), new SortedSet<int> { Lib.Five });
        var t = new Thread(() => Console.WriteLine($"{a * b.Sum() / a}"), 1 << 26);
        t.Start(); t.Join(); break;
      case 2: Console.WriteLine(Down(1000000) / 200000); break;
      case 3: var k = new int[999][]; for (int i = 0; i < 99999; i++) k[i % 999] = new int[2000];
        Console.WriteLine(5); break;
      case 4: Console.WriteLine(Enumerable.Range(0, 600)
        .Select(i => Enumerable.Repeat(1L, 1 << 17).ToArray()).ToList().Count); break;
      case 5: Console.WriteLine(new long[1000000, 1000000].Length); break;
      case 6: Console.WriteLine(Down(-1)); break;
      case 7: throw new Exception("no");
      case 8: string s = null; Console.WriteLine(s.Length); break;
} } } }""",
    "Lib.cs": "static class Lib { public const int Five = 5; }",
}
HASKELL = {
    "my-sol.hs": """module Main where
import qualified Data.ByteString.Char8 as B
import qualified Data.Map.Strict as M
import Data.Array.Unboxed
import Lib.Five
down :: Int -> Int
down n = if n == 0 then 0 else down (n - 1) + 1
main = do
  Just (k, _) <- B.readInt <$> B.getLine
  print $ case k of
    1 -> M.singleton k five M.! 1
    2 -> down (500000 * k) `div` 200000
    3 -> M.size (M.fromList [(i `mod` 5, i) | i <- [k .. 3000000]])
    4 -> let xs = [k .. 20000000] in sum xs + length xs
    5 -> (listArray (0, 10 ^ 10) [k] :: UArray Int Int) ! 0
    6 -> down (-k)
    7 -> error "no"
    _ -> k `div` (k - 8)
""",
    "Lib/Five.hs": "module Lib.Five where\nfive :: Int\nfive = 5\n",
}
RUBY = {
    "set.rb": """require 'set'
require 'prime'
require_relative 'lib/five'
def down(n) n == 0 ? 0 : down(n - 1) + 1 end
case gets.to_i
when 1 then Thread.new { puts Set[FIVE].find(&:prime?) }.join
when 2 then puts down(1_000_000) / 200_000
when 3 then a = []; 50_000.times { |i| a[i % 999] = [i] * 1000 }; puts 5
when 4 then puts Array.new(600) { 'x' * (1 << 20) }.size
when 5 then puts Array.new(10**14, 0).size
when 6 then puts down(-1)
when 7 then raise 'no'
when 8 then puts nil + 1
end
""",
    "lib/five.rb": "FIVE = 5\n",
}
PHP = {
    "a.php": """<?php
require_once __DIR__ . '/lib/five.php';
function down($n) { return $n == 0 ? 0 : down($n - 1) + 1; }
switch ((int) fgets(STDIN)) {
  case 1: echo $undefined, ctype_digit("1") ? FIVE : 0; break;
  case 2: echo down(1000000) / 200000; break;
  case 3: for ($i = 0; $i < 50000; $i++) $a[$i % 999] = range(0, 1000); echo 5; break;
  case 4: for ($i = 0; $i < 600; $i++) $a[] = str_repeat('x', 1 << 20); break;
  case 5: echo strlen(str_repeat('x', 10 ** 14)); break;
  case 6: echo down(-1); break;
  case 7: throw new Exception('no');
  case 8: echo intdiv(1, 0);
}
?>
""",
    "lib/five.php": "<? const FIVE = 5;",
}
PASCAL = """program main;
uses {units}Five;
var k, i: integer; p: ^integer; a: array of int64; s: string;
function down(n: integer): integer;
begin if n = 0 then down := 0 else down := down(n - 1) + 1 end;
begin
  readln(k);
  case k of
    1: begin i := 100000; i += k; writeln(i div 100000 * Value) end;
    2: writeln(down(1000000) div 200000);
    3: begin s := ''; for i := 1 to 1000 do s := s + 'x'; writeln(length(s) div 200) end;
    4: setlength(a, 80000000);
    5: setlength(a, 10000000000000);
    6: writeln(down(-1));
    7: writeln(k div (k - 7));
    8: begin p := nil; p^ := 1 end;
  end
end.
"""
UNIT = {"five.pas": "unit Five; interface const Value = 5; implementation end."}
PROGRAMS = [
    ("kotlin", KOTLIN),
    ("csharp", CSHARP),
    ("haskell", HASKELL),
    ("ruby", RUBY),
    ("php", PHP),
    ("pascal", {"a.pas": PASCAL.format(units="")} | UNIT),
    ("pascal", {"a.pas": "{$mode objfpc}{$H+}" + PASCAL.format(units="math, sysutils, ")} | UNIT),
]


@pytest.mark.parametrize(
    ("language", "files"),
    [pytest.param(n, f, marks=needs(Languages()[n].command), id=n) for n, f in PROGRAMS],
)
def test_each_deed_gets_its_verdict(ws, language, files):
    ws.spec("time_limit: 60")
    for number, (name, _) in DEEDS.items():
        ws.case(name, number + "\n")
    expected = dict(DEEDS.values())
    if language == "kotlin":
        ws.case("self-test", "9\n2 3\n")
        expected["self-test"] = "AC"
    saved = {name: ("\ufeff" + text.replace("\n", "\r\n")).encode() for name, text in files.items()}
    report = ws.json("submit", ws.files(saved, "submissions/t/sol"), "--all")
    assert (report["language"], report["warnings"]) == (language, ""), report["message"]
    got = {case["name"]: case["verdict"] for case in report["cases"]}
    assert got == expected, report["message"]
    if language == "kotlin":
        (fault,) = (case["fault"] for case in report["cases"] if case["name"] == "exception")
        assert (fault["file"], fault["line"]) == ("1 my-sol.kt", 13)
        assert "HERE" in fault["source"] and "NumberFormatException" in fault["text"]
