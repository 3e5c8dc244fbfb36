import { scenario } from '../rig/world.ts';
import { evidenceScenarios } from './evidence.ts';

describe("evidence, through Cursor's agent", () => evidenceScenarios(scenario));
