from judge.cli.main import run

run()
