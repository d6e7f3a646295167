// The recipes of docs/csharp.md: walls, movement, a head to shoot at, a respawn, and a server's loop.

using System;
using Tickback;
using static Check;

namespace Recipes {
  struct Input {
    [Look] public Angles Aim;
    [Button] public bool Walk;
    [Trigger] public bool Fire;
  }

  [Capsule(nameof(Body), 14, 8)]
  [Sphere(nameof(Body), 8, Z = 26, Part = Shooter.Head)]
  struct Player {
    public QuakeBody Body;
    [OwnerOnly] public Tick NextShot;
  }

  struct Shot { public EntityId Victim; public bool IsHeadshot; }

  class Shooter : Game {
    public const byte Head = 1;
    static readonly Vec3 EyeHeight = new Vec3(0, 0, 22);

    World world;
    public Input Input;
    public int Kills;

    protected override void Describe(Types types) {
      types.Command<Input>();
      types.Entity<Player>(perClient: 1);
      types.Event<Shot>();
    }

    protected override void Load(ReadOnlySpan<byte> level) {
      world.Dispose();
      world = World.Build(Context, new LevelDef {
        Meshes = new[] {
          MeshDef.Box(new Vec3(-2000, -2000, -16), new Vec3(2000, 2000, 0)),  // The floor.
          MeshDef.Box(new Vec3(-100, 200, 0), new Vec3(500, 216, 128)),       // A wall.
        },
      });
    }

    protected override void Step(Step step) {
      Input input = step.Input<Input>();
      foreach (Entity<Player> player in step.Own<Player>()) {
        ref Player me = ref player.State;
        me.Body.Move(world, new QuakeCommand { Aim = input.Aim, Forward = input.Walk ? 320 : 0 }, step.Length);

        if (!input.Fire || step.Tick < me.NextShot || !step.TryDrawn(out Player drawn)) continue;
        me.NextShot = step.Tick + step.TickRate / 4;
        Hit hit = step.View.Raycast(new Ray(drawn.Body.Origin + EyeHeight, input.Aim.Forward), world);
        step.Emit(new Shot { Victim = hit.Entity, IsHeadshot = hit.Part == Head });
      }
    }

    static Player NewPlayer(ClientId client) => new Player { Body = { Origin = new Vec3(client.Value * 300, 0, 25) } };

    protected override void Join(Server server, ClientId client) => server.Spawn(NewPlayer(client), client);

    protected override void Resolve(Server server) {
      foreach (var (_, shot) in server.Events<Shot>()) {
        if (!shot.IsHeadshot || !server.TryFind(shot.Victim, out Entity<Player> victim)) continue;
        ++Kills;
        victim.State = NewPlayer(server.OwnerOf(shot.Victim));
        server.Respawn(shot.Victim);
      }
    }

    protected override void BeforeFrame(Client client) => client.Input(Input);
  }

  static class RecipeTests {
    public static void AWallStopsAWalkerAndShotsAgreeThroughRespawns(Context context) {
      Shooter game = new Shooter(), ada = new Shooter(), bob = new Shooter();
      using var lab = new Lab(context, game, twin: new Shooter());
      var seat = new Seat { Ping = Duration.FromMilliseconds(200), Loss = 0.05 };
      Client adasClient = lab.Add(ada, seat);
      lab.RunUntilPlaying();
      lab.Add(bob, seat);
      (ada.Input, bob.Input) = (new Input { Fire = true }, new Input { Aim = new Angles(0, 180), Fire = true });
      lab.Run(Seconds(5));
      (ada.Input, bob.Input) = (new Input { Aim = new Angles(0, 90), Walk = true }, default);
      lab.Run(Seconds(3));
      That(adasClient.View.TrySelf(out Player walked) && Math.Abs(walked.Body.Origin.Y - 184) < 1, "the wall stops her");
      lab.Finish();
      That(game.Kills > 5 && lab.Shots.ScreenHits > 5, "heads were hit");
      Equal((lab.Shots.Disagreements, lab.StepFaults.Count), (0UL, 0));
    }

    public static void AServerTicksOnItsSocket(Context context) {
      using UdpSocket socket = UdpSocket.Bind(context, Address.Resolve(context, "127.0.0.1:0"));
      using Server server = Server.Create(context, new Shooter(), Clock.Now);
      bool IsRunning() => (long)server.Info.Tick < 3;
      while (IsRunning()) {
        Clock.SleepUntil(server.Info.NextTickAt);
        socket.Receive(Clock.Now, server);
        server.Update(Clock.Now);
        socket.Send(server);
      }
      That(server.Info.NextTickAt > Clock.Now - Seconds(5), "its ticks follow the clock");
    }
  }
}
