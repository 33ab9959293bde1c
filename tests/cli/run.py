"""Tests the anyla command on files that NumPy writes, and has NumPy check the results."""

import argparse
import os
import sys
import unittest
from pathlib import Path

sys.dont_write_bytecode = True

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("command", help="the path of the anyla command")
parser.add_argument("device", help="where it computes: cpu, cuda or cuda:N")
parser.add_argument("topics", nargs="*", help="such as results, for test_results.py; default: all")
arguments = parser.parse_args()
os.environ["ANYLA_TEST_COMMAND"] = os.path.abspath(arguments.command)
os.environ["ANYLA_TEST_DEVICE"] = arguments.device

every_topic = sorted(path.stem for path in Path(__file__).parent.glob("test_*.py"))
modules = [f"test_{topic}" for topic in arguments.topics] or every_topic
unittest.main(module=None, argv=[sys.argv[0], "--verbose", *modules])
