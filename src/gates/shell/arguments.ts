/** A command's arguments, split into flags and operands. */
export interface Arguments {
  operands: string[];
  /** Each takes flags with spaces between them, such as `'-r -R --recursive'`. */
  has(flags: string): boolean;
  value(flags: string): string | undefined;
  values(flags: string): string[];
}

/** `valued` lists the flags that take a value. The others are taken to have none, unless `=` gives one. */
export function parseArguments(args: string[], valued = ''): Arguments {
  return parse(args, valued, false);
}

/** For a wrapper or a program with subcommands: the first operand ends the flags, and the rest stays as it is. */
export function parseLeadingFlags(args: string[], valued = ''): Arguments {
  return parse(args, valued, true);
}

export function isAmong(names: string, word: string | undefined): boolean {
  return word !== undefined && word !== '' && !word.includes(' ') && ` ${names} `.includes(` ${word} `);
}

function parse(args: string[], valued: string, stopsAtOperand: boolean): Arguments {
  const flags: [flag: string, value?: string][] = [];
  let operands: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    const isOperand = arg === '-' || !arg.startsWith('-');
    if (arg === '--' || (isOperand && stopsAtOperand)) {
      operands = operands.concat(args.slice(isOperand ? index : index + 1));
      break;
    }
    const equals = arg.indexOf('=');
    if (isOperand) operands.push(arg);
    else if (isAmong(valued, arg)) flags.push([arg, args[++index]]);
    else if (equals > 0 && (arg.startsWith('--') || isAmong(valued, arg.slice(0, equals)))) {
      flags.push([arg.slice(0, equals), arg.slice(equals + 1)]);
    } else {
      flags.push([arg]);
      // `-xzf file`: each letter is a flag, until one takes what is left, or the next argument.
      for (let at = 1; arg[1] !== '-' && at < Math.min(arg.length, 12); at++) {
        const flag = `-${arg[at]}`;
        const takesValue = isAmong(valued, flag);
        flags.push(takesValue ? [flag, arg.slice(at + 1) || args[++index]] : [flag]);
        if (takesValue) break;
      }
    }
  }
  const values = (names: string): string[] =>
    flags.flatMap(([flag, value]) => (isAmong(names, flag) ? (value ?? []) : []));
  return {
    operands,
    values,
    has: (names) => flags.some(([flag]) => isAmong(names, flag)),
    value: (names) => values(names).at(-1),
  };
}
