import {
  type AndOr,
  type Assignment,
  type Command,
  type For,
  forEachChild,
  type If,
  parse,
  type Redirection,
  type Select,
  type SyntaxNode,
} from 'unbash';
import { setParameters } from './call.ts';
import { expandText, expandWord } from './expand.ts';
import type { Shell } from './shell.ts';
import { copyOf, eitherState, MAX_VALUES } from './state.ts';
import { unknown } from './unknown.ts';

const CALLED_ITSELF = unknown('(recursion)');

/** Follows a bash script along its syntax tree, through every branch. Returns what it prints. */
export function runBash(shell: Shell, source: string, input: string[]): string[] {
  return new Walk(shell, source).run(parse(source), input);
}

class Walk {
  readonly #shell: Shell;
  readonly #source: string;
  readonly #calling = new Set<string>();

  constructor(shell: Shell, source: string) {
    this.#shell = shell;
    this.#source = source;
  }

  run(node: SyntaxNode, input: string[]): string[] {
    const shell = this.#shell;
    shell.spend(0.2);
    switch (node.type) {
      case 'Script':
      case 'CompoundList':
        if ('errors' in node && node.errors?.length) shell.unreadable(this.#source);
        return node.commands.flatMap((statement) => this.run(statement, input));
      case 'Statement': {
        const output = node.background
          ? shell.apart(() => this.run(node.command, input))
          : this.run(node.command, input);
        shell.endStatement();
        return output;
      }
      case 'AndOr':
        return this.#andOr(node, input);
      case 'Pipeline':
        return node.commands.reduce(
          (piped, command) =>
            node.commands.length > 1 ? shell.apart(() => this.run(command, piped)) : this.run(command, piped),
          input,
        );
      case 'Command':
        return shell.inEachFolder(() => this.#redirected(node.redirects, input, (piped) => this.#command(node, piped)));
      case 'Redirected':
        return this.#redirected(node.redirects, input, (piped) => this.run(node.command, piped));
      case 'Subshell':
        return shell.apart(() => this.run(node.body, input));
      case 'CommandExpansion':
      case 'ProcessSubstitution':
      case 'ArithmeticCommandExpansion': {
        const { script } = node;
        if (!script) shell.unreadable(node.text);
        return script ? shell.nested(() => shell.apart(() => this.run(script, input))) : [];
      }
      case 'Function':
        shell.state.functions.set(node.name.value, node.body);
        return [];
      case 'If':
        return this.#if(node, input);
      case 'Case':
        this.#expand(node.word);
        return this.#branches(
          node.items.map(
            ({ body }) =>
              () =>
                this.run(body, input),
          ),
        );
      case 'For':
      case 'Select':
        return this.#for(node, input);
      case 'Word':
        this.#expand(node);
        return [];
      default: {
        const outputs: string[][] = [];
        forEachChild(node, (child) => outputs.push(this.run(child, input)));
        return node.type === 'TestCommand' ? [] : outputs.flat();
      }
    }
  }

  #andOr({ commands, operators }: AndOr, input: string[]): string[] {
    const shell = this.#shell;
    return commands.flatMap((command, index) => {
      if (operators[index - 1] !== '||') return this.run(command, input);
      const stranded = shell.stranded.splice(0);
      const onFailure = (): string[] => {
        if (stranded.length > 0) shell.state.folders = stranded;
        return this.run(command, input);
      };
      return this.#branches([() => [], onFailure]);
    });
  }

  #if(node: If, input: string[]): string[] {
    const conditional = [node, ...node.elif];
    const output = conditional.flatMap(({ clause }) => this.run(clause, input));
    const bodies = [...conditional.map(({ then }) => then), node.else];
    return [...output, ...this.#branches(bodies.map((body) => () => (body ? this.run(body, input) : [])))];
  }

  /** Runs each branch from the same start. The shell is then in the state of any that did not exit. */
  #branches(branches: (() => string[])[]): string[] {
    const shell = this.#shell;
    const start = shell.state;
    const runs = branches.map((branch) => {
      shell.spend(1 + start.variables.size / 10);
      shell.state = copyOf(start);
      shell.exited = false;
      return { output: branch(), state: shell.state, exited: shell.exited };
    });
    const [first = start, ...others] = runs.filter(({ exited }) => !exited).map(({ state }) => state);
    shell.state = others.reduce(eitherState, first);
    shell.exited = false;
    return runs.flatMap(({ output }) => output);
  }

  #for({ name, wordlist, body }: For | Select, input: string[]): string[] {
    const shell = this.#shell;
    const values = wordlist?.flatMap((word) => this.#expand(word)) ?? shell.variable('@');
    const rounds = values.length > 0 && values.length <= MAX_VALUES ? values.map((value) => [value]) : [values];
    return rounds.flatMap((round) => {
      shell.state.variables.set(name.value, round);
      return this.run(body, input);
    });
  }

  #command(node: Command, input: string[]): string[] {
    const shell = this.#shell;
    const assignments = node.prefix.filter((item) => item.type === 'Assignment');
    const words = [...(node.name ? [node.name] : []), ...node.args].flatMap((word) =>
      word.type === 'Word' ? this.#expand(word) : this.#assign(word),
    );
    const [name, ...args] = words;
    if (name === undefined) {
      for (const assignment of assignments) this.#assign(assignment);
      return node.name || assignments.length > 0 ? [] : input;
    }
    const environment = Object.fromEntries(assignments.map((each) => [each.name, this.#valuesOf(each).join(' ')]));
    const body = shell.state.functions.get(name);
    if (body && !this.#calling.has(name)) return this.#callFunction(name, body, args, input);
    // A function that pipes into itself doubles its processes until the machine gives up.
    if (body && input.includes(CALLED_ITSELF)) shell.redirection().risk('disk', this.#source);
    const output = shell.execute(words, { input, environment });
    return body ? [...output, CALLED_ITSELF] : output;
  }

  #callFunction(name: string, body: SyntaxNode, args: string[], input: string[]): string[] {
    const shell = this.#shell;
    const outer = ['0', '@'].flatMap((parameter) => shell.variable(parameter));
    setParameters(shell, [outer[0] ?? name, ...args]);
    this.#calling.add(name);
    const output = shell.nested(() => this.run(body, input));
    this.#calling.delete(name);
    setParameters(shell, outer);
    return output;
  }

  #assign(assignment: Assignment): string[] {
    const { variables } = this.#shell.state;
    const values = this.#valuesOf(assignment);
    const old = assignment.append ? (variables.get(assignment.name) ?? []) : [];
    const isList = assignment.value.type === 'ArrayValue' || old.length === 0;
    variables.set(assignment.name, isList ? [...old, ...values] : old.map((each) => each + values.join(' ')));
    return [];
  }

  #valuesOf({ value }: Assignment): string[] {
    if (value.type === 'ArrayValue') return value.elements.flatMap((word) => this.#expand(word));
    return expandText(this.#shell, value, (node) => this.run(node, []));
  }

  #redirected(redirects: readonly Redirection[], piped: string[], work: (input: string[]) => string[]): string[] {
    if (redirects.length === 0) return work(piped);
    const call = this.#shell.redirection();
    const text = (word: Parameters<typeof expandText>[1]): string[] =>
      expandText(this.#shell, word, (node) => this.run(node, []));
    let input = piped;
    const targets: { word: string; getsOutput: boolean; appends: boolean }[] = [];
    for (const redirect of redirects) {
      if (redirect.type === 'HereDoc')
        input = redirect.body.parts ? text({ text: '', value: '', parts: redirect.body.parts }) : [redirect.body.text];
      else if (redirect.type === 'HereString') input = redirect.target ? text(redirect.target) : [];
      else {
        const { operator, descriptor, target } = redirect;
        for (const word of target ? this.#expand(target) : []) {
          if (operator.endsWith('&') && /^\d*-?$/.test(word)) continue;
          if (operator === '<') {
            call.read(word);
            input = [call.textOf(word) ?? unknown(`$(<${word})`)];
          } else {
            const getsOutput = descriptor?.type !== 'FileDescriptor' || descriptor.value === 1;
            targets.push({ word, getsOutput, appends: operator.endsWith('>>') });
          }
        }
      }
    }
    const output = work(input);
    for (const { word, getsOutput, appends } of targets) {
      const kept = appends ? call.textOf(word) : undefined;
      call.write(word, { adds: getsOutput ? [kept ?? [], output].flat().join('\n') : undefined });
      if (getsOutput && word !== '/dev/null') this.#shell.reveal(output);
    }
    return targets.some(({ getsOutput }) => getsOutput) ? [] : output;
  }

  #expand(word: Parameters<typeof expandWord>[1]): string[] {
    return expandWord(this.#shell, word, (node) => this.run(node, []));
  }
}
