using System;
using System.Linq;
using System.Threading.Tasks;
using Tickback;
using static Check;

static class MatchTests {
  public static string ADoorOpensForAPlayerWhoIsNeverCorrected(Context context) {
    var match = new Match(context, twin: new Yard());
    match.Ada.Input.Forward = 1;
    match.Run(0.9);
    That(match.PlayerOf(match.AdasClient).Body.Origin.X < 185, "the door is in the way at first");
    match.Run(2);
    That(match.PlayerOf(match.AdasClient).Body.Origin.X > 300, "the player is through");
    That(match.BobsClient.View.WithMovers(match.Bob.Level).TryGetMover(0, out MoverPose pose), "others see the door");
    Equal(pose.Offset.Z, 128);
    Equal(match.AdasClient.Info.Corrections, 0UL);
    Equal(string.Join("; ", match.Lab.StepFaults), "");
    return match.Hash;
  }

  public static string OnePlayerBlocksAnother(Context context) {
    var match = new Match(context);
    match.Bob.Input.Forward = 1;
    match.Run(2);
    float gap = match.PlayerOf(match.AdasClient).Body.Origin.X - match.PlayerOf(match.BobsClient).Body.Origin.X;
    That(gap > 31 && gap < 34, $"they stand side by side, and not {gap} apart");
    return match.Hash;
  }

  public static string ACartIsClaimedDrivenAndHandedOver(Context context) {
    var match = new Match(context);
    EntityId cart = match.Server.Nth<Cart>(0);
    match.Order(Order.Claim);
    Equal(match.BobsClient.View.OwnerOf(cart), match.AdasClient.Info.Id);
    match.Order(Order.Release);
    Equal(match.Server.OwnerOf(cart), ClientId.Nobody);
    That(match.BobsClient.View.TryFind(cart, out Cart parked) && parked.Position.Y > 200, "it has been driven");
    Hit hit = match.BobsClient.View.Raycast(new Ray(parked.Position + new Vec3(0, 0, 100), new Vec3(0, 0, -1)));
    Equal((hit.Entity, hit.Part), (cart, 7));
    That(match.Server.Transfer<Cart>(cart, match.BobsClient.Info.Id), "the server can give it away");
    match.Run(1);
    That(match.BobsClient.View.TrySelf(out Cart _), "its new owner has it");
    return match.Hash;
  }

  public static string AKickMovesTheBallAtOnce(Context context) {
    var match = new Match(context);
    match.Order(Order.Kick, 0.04);
    That(match.AdasClient.View.TryFind(match.AdasClient.View.Nth<Ball>(0), out Ball ball) && ball.Position.X > 0, "it is predicted");
    match.Run(2);
    That(match.Server.TryFind(match.Server.Nth<Ball>(0), out Entity<Ball> truth), "the ball is there");
    Equal(Math.Round(truth.State.Position.X), 64);
    Equal(match.AdasClient.Info.CorrectionsMoved, 0UL);
    return match.Hash;
  }

  public static void AFlagFollowsItsCarrierAndSleepsAlone(Context context) {
    var match = new Match(context);
    EntityId flag = match.Server.Nth<Flag>(0);
    match.Server.Sleep(flag);
    match.Run(1);
    That(match.Server.IsAsleep(flag) && match.Server.IsSent(flag, match.AdasClient.Info.Id), "it is sent asleep");
    match.Server.TryFind(flag, out Entity<Flag> found);
    found.State.Carrier = match.Server.Nth<Cart>(0);
    match.Run(1);
    Equal(match.Server.Locate(flag).Position, new Vec3(0, 100, 74));
    match.AdasClient.View.TryFind(flag, out Flag drawn);
    Equal(drawn.Position, new Vec3(0, 100, 74));
  }

  public static void AnInventoryIsPredictedAndACorrectionNamesItsItem(Context context) {
    var match = new Match(context);
    match.Order(Order.Collect);
    ref Player ada = ref match.PlayerOf(match.AdasClient);
    Equal((ada.ItemCount, ada.Items[0].Count, match.Ada.Heard.Count), (1U, 300, 0));
    ada.Items.At(130).Count = 5;
    ada.Health = 40;
    match.Run(1);
    Equal(string.Join(",", match.Ada.Heard), "player.items[130].count");
    match.AdasClient.View.TrySelf(out Player drawn);
    Equal((drawn.Items[130].Count, drawn.Items[0].IsRare, drawn.Health), (5, true, 40));
    Throws<ArgumentOutOfRangeException>("index", () => drawn.Items[256] = default);
  }

  public static string AGrenadeLandsAndNoFrameMakesGarbage(Context context) {
    var match = new Match(context);
    match.Ada.Input.Aim = new Angles(-30, 90);
    match.Order(Order.Throw, 2);
    long before = GC.GetAllocatedBytesForCurrentThread();
    match.Order(Order.Throw, 2);
    long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
    Equal((garbage, match.Bob.Blasts), (0, 2));
    Equal(Yard.Grenades.Splash(context, new Vec3(0, 0, 10), new Vec3(50, 0, 10), match.Judge.Level), 0.5f);
    return match.Hash;
  }

  public static void MessagesAndBlobsArrive(Context context) {
    var match = new Match(context, new ServerConfig { Motd = "Grüß dich" });
    Equal(match.AdasClient.Info.Motd, "Grüß dich");
    match.AdasClient.Send(new Chat { Text = new string('a', 31) + "é" });
    match.Server.Broadcast(new Chat { Text = "héllo" });
    match.AdasClient.SendBulk(9, Enumerable.Repeat((byte)42, 5000).ToArray());
    match.Run(2);
    Equal(string.Join(",", match.Judge.Heard), $"0: {new string('a', 31)},blob 9 ends in 42");
    Equal(match.Bob.Heard.Single(), "héllo");
  }

  public static void APauseStopsTheTicks(Context context) {
    var match = new Match(context);
    match.Server.SetPaused(true);
    match.Run(1);
    long tick = match.Server.Info.Tick;
    match.Run(1);
    Equal(((long)match.Server.Info.Tick, match.AdasClient.Info.TimeScale), (tick, 0));
    match.Server.SetTimeScale(0.5);
    match.Server.SetPaused(false);
    match.Run(1);
    Equal(match.Server.Info.TimeScale, 0.5);
  }

  public static void APlayerWhoRejoinsHasItsStateBack(Context context) {
    var match = new Match(context);
    var config = new ClientConfig { SecretKey = Key.FromBytes(Key.Generate(context).Secret.ToBytes()) };
    Client first = match.Join(new Yard(), config);
    match.PlayerOf(first).Health = 17;
    first.Leave();
    match.Run(3);
    Client again = match.Join(new Yard(), config);
    That(match.Server.TryGetPlayer(again.Info.Id, out PlayerInfo info) && info.HasRejoined, "it has rejoined");
    Equal(match.PlayerOf(again).Health, 17);
  }

  public static void ALevelThatIsWithheldIsFoundByName(Context context) {
    var match = new Match(context);
    byte[] level = { (byte)'x', (byte)'y' };
    var game = new Yard();
    Client has = match.Join(game, new ClientConfig { FindLevel = info => info.Name == "second" ? level : null });
    match.Server.ChangeLevel(level, "second", withholdsLevel: true);
    match.Run(3);
    Equal((has.Info.State, game.LevelName, match.AdasClient.Info.Reason), (ConnectionState.Playing, "xy", Reason.BadLevel));
    Throws<TickbackException>("no such yard", () => match.Server.ChangeLevel(new[] { (byte)'b', (byte)'a', (byte)'d' }));
  }

  public static void TheServerMayRefuseAPlayer(Context context) {
    var match = new Match(context, new ServerConfig { Admit = who => who.Name == "Ada" || who.Password == "sésame" ? null : "members only" });
    Client friend = match.Join(new Yard(), new ClientConfig { Password = "sésame" });
    match.Run(1);
    Equal(friend.Info.State, ConnectionState.Playing);
    Equal((match.AdasClient.Info.State, match.BobsClient.Info.Detail), (ConnectionState.Playing, "members only"));
  }

  public static void AJobSystemChangesNoByte(Context context) {
    int jobs = 0;
    void Run(int count, Action<int> task) {
      ++jobs;
      Parallel.For(0, count, task);
    }
    Match alone = new Match(context), helped = new Match(context, new ServerConfig { Tasks = 2, RunTasks = Run });
    That(jobs > 100, "the job system is used");
    Equal(helped.Server.Info.BytesSent, alone.Server.Info.BytesSent);
  }

  sealed class Secretive : Yard {
    protected override float Relevance(Server server, in Viewer viewer, EntityId entity) => entity == server.Nth<Cart>(0) ? 0 : 1;
  }

  public static void RelevanceWithholdsAnEntity(Context context) {
    using var lab = new Lab(context, new Secretive());
    Client client = lab.Add(new Yard());
    lab.Run(Seconds(1));
    Equal((client.View.All<Cart>().MoveNext(), client.View.All<Flag>().MoveNext()), (false, true));
  }
}
